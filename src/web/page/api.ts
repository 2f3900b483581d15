// The page's side of ../routes.ts.

/** The server was not reached, or did not know the token. Either can pass, so it is worth asking again. */
export class Disconnected extends Error {}

/** A token from the address. It replaces the stored one only once the server has taken it: the address may be old. */
let offered: string | undefined;

/** Takes the token out of the address, where it would be seen and bookmarked. */
export function takeToken(): void {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (token === undefined) return;
  offered = token;
  history.replaceState(null, "", "#/");
}

async function call(path: string, body: unknown, signal: AbortSignal | undefined): Promise<Response> {
  const tried = offered;
  const token = tried ?? localStorage.getItem("token");
  const response = await fetch(`/api${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  }).catch(lost);
  const isRefused = response.status === 401;
  if (tried !== undefined) {
    offered = undefined;
    if (isRefused) return call(path, body, signal);
    localStorage.setItem("token", tried);
  }
  if (response.ok) return response;
  const { error } = (await response.json().catch(lost)) as { error: string };
  throw isRefused ? new Disconnected(error) : new Error(error);
}

export function lost(): never {
  throw new Disconnected(
    "The server does not answer. If harness-agent web has stopped, start it again and open its new address.",
  );
}

/** A GET, or with a `body` a POST. */
export async function request<Result>(path: string, body?: unknown): Promise<Result> {
  return (await (await call(path, body, undefined)).json().catch(lost)) as Result;
}

/** The same, for an answer in JSON Lines. */
export async function requestLines<Message extends object>(
  path: string,
  onMessage: (message: Message) => void,
  { body, signal }: { body?: unknown; signal?: AbortSignal },
): Promise<void> {
  const reader = (await call(path, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece; (piece = (await reader?.read().catch(lost))?.value) !== undefined;) {
    const lines = piece.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const message = JSON.parse(line) as Message | { error: string };
      if ("error" in message) throw new Error(message.error);
      onMessage(message);
    }
  }
}
