import type { Executor, NoAnswer } from "../job/executor.ts";
import { runProcess } from "../process/run.ts";
import { claudeLaunch, settingsArguments } from "./claude/launch.ts";
import { LOG_IN } from "./claude/outcome.ts";
import { claudeReader } from "./claude/reader.ts";
import { converse } from "./converse.ts";
import { noAnswer, notInstalled } from "./failure.ts";
import { type ExecutorSettings, LOGIN_CHECK_MS } from "./settings.ts";

/** Claude Code, as `claude -p`. */
export function claudeExecutor(settings: ExecutorSettings = {}): Executor {
  return {
    tiedToFolder: true,
    unavailable: (request) => unavailable(settings, request.cwd, request.settings?.claude),
    canWrite: ({ write, commands }) => write.length > 0 || commands.length > 0,
    describe: (turn) => claudeLaunch(turn, settings, turn.followUp?.conversation).command,
    run: (turn) =>
      converse("claude", turn, (prompt, resume, emit) => ({
        ...claudeLaunch(turn, settings, resume),
        sandbox: turn.copy?.worker.sandbox,
        // claude would take a leading `/name` for one of its own commands.
        stdin: /^\s*\//.test(prompt) ? `Task:\n${prompt}` : prompt,
        reader: claudeReader(turn.cwd, resume, emit),
      })),
  };
}

/** Only a clear "not logged in" refuses. If the check is slow or says something else, the job finds out. */
async function unavailable(
  settings: ExecutorSettings,
  cwd: string,
  ofJob: unknown,
): Promise<NoAnswer | undefined> {
  const args = [...settingsArguments(settings, ofJob), "auth", "status"];
  const exit = await runProcess({
    command: [...(settings.command ?? ["claude"]), ...args],
    cwd,
    timeoutMs: LOGIN_CHECK_MS,
  });
  const mayLogInByArguments = settings.args?.some((arg) => arg.startsWith("--settings"));
  if (/"loggedIn":\s*false/.test(exit.stdout) && !mayLogInByArguments) {
    return noAnswer("auth", `claude is not logged in. ${LOG_IN}`);
  }
  return notInstalled("claude", "@anthropic-ai/claude-code", exit);
}
