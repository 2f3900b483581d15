import type { RunDescription } from "../journal/folds/describe-run.ts";
import { trustLabel } from "../journal/words/trust-words.ts";
import { formatUsd } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import { table } from "./table.ts";

/** The Swedish locale writes local time in ISO order. */
const localTime = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short" });

export function runsTable(runs: readonly RunDescription[], withWorkspace = false): string {
  const rows = runs.map(({ run, started, workflow, status, reason, trust, usage, task, workspace }) => [
    run,
    localTime.format(new Date(started)),
    oneLine(workflow, 30),
    reason ? `${status} (${reason})` : status,
    trust ? trustLabel(trust) : "",
    typeof usage?.usd === "number" ? formatUsd(usage.usd) : "unknown",
    oneLine(withWorkspace ? workspace : (task ?? ""), withWorkspace ? 200 : 40),
  ]);
  return table([
    ["RUN", "STARTED", "WORKFLOW", "STATUS", "CHECKED", "COST", withWorkspace ? "WORKSPACE" : "TASK"],
    ...rows,
  ]);
}
