import { type Command, InvalidArgumentError } from "commander";
import { parseDuration } from "../../workflow/load/duration.ts";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

interface Flags extends PlaceFlags {
  olderThan?: number;
  unfinished?: boolean;
  all?: boolean;
  dryRun?: boolean;
}

const DAY_MS = 24 * 60 * 60_000;

function age(text: string): number {
  // A duration stops at what a timer can wait for, which an age may well pass.
  const ms = /^(\d+d|0[a-z]*)$/.test(text) ? parseInt(text) * DAY_MS : parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError("Expected an age such as 30d or 12h, or 0.");
  return ms;
}

export function pruneCommand(program: Command): void {
  const command = program
    .command("prune")
    .description("delete the workspace's old runs with their snapshots, and its idle copies")
    .option("--older-than <age>", "how long ago a run must have ended (default: 30d)", age)
    .option("--unfinished", "also runs that are paused or interrupted")
    .option("--all", "those of every workspace")
    .option("--dry-run", "only say what would go")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async () => {
    const {
      all,
      workspace,
      json,
      olderThan = 30 * DAY_MS,
      unfinished = false,
      dryRun = false,
    } = flagsOf<Flags>(command);
    const { count, formatList } = await import("../../text/format.ts");
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { pruneRuns } = await import("../../runtime/records/prune.ts");
    const { printJson, printWarnings } = await import("../perform.ts");
    const root = all ? undefined : workspaceRoot(workspace);
    const { removed, kept, problems } = await pruneRuns({ root, olderThanMs: olderThan, unfinished, dryRun });
    printWarnings(problems.map(({ message }) => message));

    if (json) return printJson({ removed, kept });
    const list = removed.length > 0 ? ` (${formatList(removed)})` : "";
    process.stdout.write(
      `${dryRun ? "Would delete" : "Deleted"} ${count(removed.length, "run")}${list}, keeping ${kept}.\n`,
    );
  });
}
