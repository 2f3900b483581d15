import type { Executor, NoAnswer, Turn } from "../job/executor.ts";
import { runProcess } from "../process/run.ts";
import { reasonOf } from "../text/usage-error.ts";
import { claudeInput } from "./claude/input.ts";
import { claudeLaunch, settingsArguments } from "./claude/launch.ts";
import { LOG_IN } from "./claude/outcome.ts";
import { whyRefused } from "./claude/permission-request.ts";
import { shareProjectChoices } from "./claude/project-choices.ts";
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
    async run(turn) {
      const settingsOfTurn = await withProjectChoices(settings, turn);
      return converse("claude", turn, (prompt, resume, emit) => {
        const { stream, respondTo } = claudeInput(prompt, (request) => whyRefused(request, turn));
        return {
          ...claudeLaunch(turn, settingsOfTurn, resume),
          sandbox: turn.copy?.worker.sandbox,
          stdin: stream,
          respondTo,
          reader: claudeReader({ cwd: turn.cwd, servers: turn.mcp }, resume, emit),
        };
      });
    },
  };
}

/** A copy that lacks the project's choices would start the servers that the user has switched off there. */
async function withProjectChoices(settings: ExecutorSettings, turn: Turn): Promise<ExecutorSettings> {
  try {
    if (turn.copy && !settings.hermetic) await shareProjectChoices(turn.copy);
    return settings;
  } catch (error) {
    const text = `claude's choices for this project could not be given to its copy, so it starts none of your own MCP servers: ${reasonOf(error)}.`;
    turn.emit({ type: "worker.notice", text });
    return { ...settings, args: [...(settings.args ?? []), "--strict-mcp-config"] };
  }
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
