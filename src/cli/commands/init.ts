import type { Command } from "commander";
import { flagsOf, type PlaceFlags, workspaceOption } from "../options.ts";

interface Flags extends PlaceFlags {
  hook?: boolean;
  stopHook?: boolean;
  try: boolean;
}

export function initCommand(program: Command): void {
  const command = program
    .command("init")
    .description("write a configuration and a starter workflow, and try the tests in a copy")
    .option("--no-try", "do not run the tests")
    .option("--hook", "also install the pre-commit hook, without asking")
    .option("--no-hook", "do not offer it")
    .option("--stop-hook", "also add the hooks that prove each turn of claude and codex, without asking")
    .option("--no-stop-hook", "do not offer it")
    .addOption(workspaceOption());

  command.action(async () => {
    const flags = flagsOf<Flags>(command);
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { initialise } = await import("../../runtime/setup/init.ts");
    const { offerPreCommitHook, offerStopHook, say } = await import("../offers.ts");
    const { printTrial } = await import("../print-trial.ts");
    const root = workspaceRoot(flags.workspace);

    for (const { path, created } of await initialise(root)) {
      say(created ? `Wrote ${path}` : `Kept ${path}, which was there already.`);
    }
    const next = await printTrial(root, flags);
    // Someone who has asked for the Stop hook has said what they came for.
    await offerPreCommitHook(root, flags.hook ?? (flags.stopHook ? false : undefined));
    await offerStopHook(root, flags.stopHook);
    say(`\n${next}`);
  });
}
