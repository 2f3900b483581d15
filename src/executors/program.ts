import type { McpServer } from "../agent/knowledge/mcp-server.ts";
import type { Executor, Reply, Turn } from "../job/executor.ts";
import { runProcess } from "../process/run.ts";
import { ended, stalled } from "./failure.ts";
import { missingProgram } from "./missing-program.ts";
import { type ExecutorSettings, serversOf } from "./settings.ts";
import { watchSilence } from "./silence.ts";

/** Any program as a worker: the brief goes to its standard input, and its standard output is the answer. */
export function programExecutor(settings: ExecutorSettings & { command: readonly string[] }): Executor {
  const command = [...settings.command, ...(settings.args ?? [])];
  const [name = ""] = command;
  return {
    isPlainProgram: true,
    unpriced: () => true,
    unavailable: ({ cwd }) => Promise.resolve(missingProgram(command, cwd)),
    canWrite: () => true,
    describe: () => command,
    run: (turn) => runProgram(name, command, turn, serversOf(turn, settings)),
  };
}

async function runProgram(
  name: string,
  command: string[],
  turn: Turn,
  servers: [string, McpServer][],
): Promise<Reply> {
  const silence = watchSilence(turn.signal);
  silence.allow(turn.stallMs);
  const exit = await runProcess({
    command,
    cwd: turn.cwd,
    owner: turn.owner,
    sandbox: turn.copy?.worker.sandbox,
    env: {
      ...turn.copy?.worker.env,
      HK_PHASE: turn.key,
      HK_ATTEMPT: String(turn.attempt),
      HK_MODEL: turn.model,
      HK_MCP_SERVERS: servers.length > 0 ? JSON.stringify(Object.fromEntries(servers)) : undefined,
    },
    stdin: turn.system ? `${turn.system}\n\n${turn.prompt}` : turn.prompt,
    signal: silence.signal,
    onOutput: () => silence.allow(turn.stallMs),
  }).finally(silence.close);

  if (exit.code === 0) return { ok: true, text: exit.stdout, denied: [] };
  if (silence.expired()) return stalled(name, turn.stallMs);
  return ended(name, exit, exit.stderr.trim() || exit.stdout);
}
