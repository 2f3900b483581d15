import { setTimeout as sleep } from "node:timers/promises";
import type { LaunchOptions } from "../process/launch-options.ts";
import { startProcess } from "../process/start.ts";
import { excerpt, formatCommand, formatDuration } from "../text/format.ts";
import { maskByLine } from "../verify/secrets/mask.ts";
import { describeExit } from "../process/describe-exit.ts";

const READY_WITHIN_MS = 2 * 60_000;

async function answers(url: string, signal: AbortSignal): Promise<boolean> {
  try {
    const response = await fetch(url, {
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(5000)]),
    });
    await response.body?.cancel();
    return response.status < 500;
  } catch {
    return false;
  }
}

/** Starts a job's server and waits until its address answers. On an error, nothing is left running. */
export async function startServer(
  { command, url }: { command: string | string[]; url: string },
  launch: LaunchOptions & { signal: AbortSignal },
): Promise<{ stop(): Promise<unknown> } | { error: string }> {
  const name = `The server \`${formatCommand(command)}\``;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    return { error: `serve.url must be an http(s) address, and is "${url}".` };
  }
  if (await answers(url, launch.signal)) {
    return {
      error: `${name} was not started: something already answers at ${url}, and the job would test that instead.`,
    };
  }

  const server = startProcess({ ...launch, command });
  let ended = false;
  void server.exited.finally(() => (ended = true));
  const deadline = Date.now() + READY_WITHIN_MS;
  while (Date.now() < deadline) {
    if (await answers(url, launch.signal)) return server;
    if (ended) break;
    await sleep(100);
  }

  const problem = ended
    ? `${describeExit(await server.exited)} before it answered`
    : `gave no answer in ${formatDuration(READY_WITHIN_MS)}`;
  const { output } = await server.stop();
  return { error: `${name} ${problem} at ${url}.\n${excerpt(maskByLine(output), 2000)}`.trim() };
}
