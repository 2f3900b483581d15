import { type Command, Option } from "commander";
import { flagsOf, type PlaceFlags, wholeNumber, workspaceOption } from "../options.ts";

interface Flags extends PlaceFlags {
  rejected?: boolean;
  seq?: number;
}

export function diffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("print a run's changes as a patch")
    .argument("[run]", "an id or its start (default: the workspace's latest)")
    .argument("[phase]", "only this phase's")
    .option("--rejected", "the work that was saved and undone")
    .addOption(
      new Option("--seq <n>", "only what this journal event undid")
        .argParser(wholeNumber(1, 1e9))
        .implies({ rejected: true }),
    )
    .addOption(workspaceOption());

  command.action(async (first: string | undefined, second: string | undefined) => {
    const flags = flagsOf<Flags>(command);
    const { findRun, meansPhase } = await import("../../runtime/records/find-run.ts");
    const { diffOfRun } = await import("../../runtime/records/diff.ts");
    const isPhase = first !== undefined && second === undefined && meansPhase(first, flags.workspace);
    const [run, phase] = isPhase ? [undefined, first] : [first, second];
    const patch = await diffOfRun(findRun(run, flags.workspace), { ...flags, phase });

    if (patch === "") process.stderr.write(flags.rejected ? "Nothing was rejected.\n" : "No changes.\n");
    else if (!process.stdout.isTTY) process.stdout.write(patch);
    else {
      const { colourDiff } = await import("../../tui/diff.ts");
      const { paintFor } = await import("../../tui/paint.ts");
      process.stdout.write(colourDiff(patch, paintFor(process.stdout)));
    }
  });
}
