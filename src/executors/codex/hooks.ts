// Asks codex which hooks it has for a folder. Its trust is stored as a hash that only it can work out.
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { runProcess } from "../../process/run.ts";
import { tryParse } from "../../text/try-parse.ts";

const hookSchema = z.object({
  eventName: z.string(),
  command: z.string().optional(),
  enabled: z.boolean(),
  trustStatus: z.string(),
});
const replySchema = z.object({
  result: z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }),
});

type Hook = z.output<typeof hookSchema>;

/** Nothing if codex gives no answer. */
export async function listHooks(cwd: string): Promise<Hook[] | undefined> {
  const requests = [
    {
      id: 1,
      method: "initialize",
      params: { clientInfo: { name: manifest.name, version: manifest.version } },
    },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  const answered = new AbortController();
  let hooks: Hook[] | undefined;
  await runProcess({
    // The server ends with its input, whether or not it has answered.
    command: "{ cat; sleep 20; } | codex app-server",
    stdin: requests.map((request) => `${JSON.stringify(request)}\n`).join(""),
    cwd,
    timeoutMs: 20_000,
    signal: answered.signal,
    onLine(line) {
      const reply = tryParse(line);
      if (!z.object({ id: z.literal(2) }).safeParse(reply).success) return;
      hooks = replySchema.safeParse(reply).data?.result.data.flatMap((entry) => entry.hooks);
      answered.abort();
    },
  });
  return hooks;
}
