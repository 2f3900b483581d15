import type { Command } from "commander";
import { flagsOf, type PlaceFlags, workspaceOption } from "../options.ts";

interface Flags extends PlaceFlags {
  hook?: boolean;
  stopHook?: boolean;
}

export function initCommand(program: Command): void {
  const command = program
    .command("init")
    .description("write a configuration and a starter workflow")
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
    const root = workspaceRoot(flags.workspace);

    const { files, test } = await initialise(root);
    for (const { path, created } of files) {
      say(created ? `Wrote ${path}` : `Kept ${path}, which was there already.`);
    }
    if (files[0]?.created) {
      say(
        test
          ? `Tests are run with: ${test}`
          : `No test command was found. Set inputs.test in ${files[0].path}.`,
      );
    }
    await offerPreCommitHook(root, flags.hook);
    await offerStopHook(root, flags.stopHook);
    say('\nNext: harness-agent doctor\n      harness-agent run starter "what to change"');
  });
}
