// Any agent that speaks the Agent Client Protocol. The protocol's library loads only when a turn runs.
import type { Executor } from "../job/executor.ts";
import { profileOfCommand } from "./acp/profiles.ts";
import { noAnswer } from "./failure.ts";
import { missingProgram } from "./missing-program.ts";
import type { ExecutorSettings } from "./settings.ts";

/** `name` is what messages call it. */
export function acpExecutor(name: string, settings: ExecutorSettings & { acp: readonly string[] }): Executor {
  const command = [...settings.acp, ...(settings.args ?? [])];
  const profile = profileOfCommand(command);
  // The protocol has no way to leave an agent's own instructions out, and `hermetic` must not mean less here.
  const notHermetic = settings.hermetic
    ? noAnswer("worker", `${name} cannot be hermetic. Remove that key, or choose claude or codex.`)
    : undefined;
  return {
    tiedToFolder: true,
    unpriced: () => profile.unpriced === true,
    unavailable: ({ cwd, model }) =>
      Promise.resolve(
        notHermetic ?? missingProgram(command, cwd, profile.npmPackage) ?? profile.refusal?.(cwd, model),
      ),
    // An agent decides for itself what it asks leave for.
    canWrite: () => true,
    describe: (turn) => [...command, ...(profile.args?.(turn) ?? [])],
    async run(turn) {
      const { runTurn } = await import("./acp/turn.ts");
      return runTurn({ name, command, profile, settings }, turn);
    },
  };
}
