import type { Executor } from "../job/executor.ts";
import { type Account, readAccount } from "./codex/account.ts";
import { makeHermeticHome } from "./codex/hermetic-home.ts";
import { codexLaunch, openingMessage } from "./codex/launch.ts";
import { codexReader } from "./codex/reader.ts";
import { watchMountPoints } from "./codex/sandbox.ts";
import { converse } from "./converse.ts";
import type { ExecutorSettings } from "./settings.ts";

/** The user's own arguments come after ours, and these can open the sandbox. */
const WIDENING = /sandbox|permissions|^-s|^--(add-dir|yolo|approve-for-me)/;

/** OpenAI's Codex CLI, as `codex exec`. */
export function codexExecutor(settings: ExecutorSettings = {}): Executor {
  let account: Account | undefined;
  return {
    tiedToFolder: true,
    unpriced: () => true,
    unavailable: async ({ cwd }) => (account = await readAccount(settings, cwd)).refusal,
    canWrite: ({ write }) => write.length > 0 || (settings.args ?? []).some((arg) => WIDENING.test(arg)),
    describe: (turn) => codexLaunch(turn, settings, turn.followUp?.conversation).command,
    async run(turn) {
      const { billing } = (account ??= await readAccount(settings, turn.cwd));
      if (turn.maxTurns !== undefined && turn.attempt === 1) {
        turn.emit({
          type: "worker.notice",
          text: "codex has no limit on turns, so maxTurns does not hold it.",
        });
      }
      if (settings.hermetic) makeHermeticHome(turn.cwd);
      const removeMountPoints = watchMountPoints(turn.permissions, turn.cwd);
      return converse("codex", turn, (prompt, resume, emit) => ({
        ...codexLaunch(turn, settings, resume),
        stdin: resume ? prompt : openingMessage(turn, prompt),
        reader: codexReader({ cwd: turn.cwd, billing }, resume, emit),
      })).finally(removeMountPoints);
    },
  };
}
