import { formatCommand } from "../../text/format.ts";
import type { EventOf } from "../events/events.ts";

/** The shell command that applies a run's patch, from any folder. Git skips paths outside the one it runs in. */
export function applyCommand(
  { run, workspace, inRepository }: EventOf<"run.started">,
  ...flags: string[]
): string {
  // Otherwise a repository above the workspace, which ignores it, would take the paths for its own.
  const standAlone = inRepository === false ? ["--work-tree=."] : [];
  const apply = formatCommand(["git", "-C", workspace, ...standAlone, "apply"]);
  return `${formatCommand(["harness-agent", "diff", run, ...flags])} | ${apply}`;
}
