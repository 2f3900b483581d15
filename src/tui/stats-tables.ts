import type { Dimension, Stats, StatsRow } from "../journal/folds/stats.ts";
import {
  falseClaimsIn,
  formatCodes,
  formatCostPerAccepted,
  formatShare,
  statsHeadline,
} from "../journal/words/stats-words.ts";
import { formatDuration } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import type { Paint } from "./paint.ts";
import { table } from "./table.ts";

const HEADINGS = [
  "JOBS",
  "FIRST TIME",
  "FALSE CLAIMS",
  "OUT OF SCOPE",
  "FAILED CHECKS",
  "COST/ACCEPTED",
  "MEDIAN",
];

const cellsOf = (row: StatsRow): string[] => [
  oneLine(row.name ?? "(unknown)", 60),
  String(row.jobs),
  formatShare(row.firstTime, row.jobs - row.unverified),
  formatShare(falseClaimsIn(row), row.claims),
  String(row.scopeBreaches),
  formatShare(row.failedChecks, row.checks),
  formatCostPerAccepted(row),
  formatDuration(row.medianMs),
];

/** Under each row come the codes of its false claims. */
function section(dimension: Dimension, rows: readonly StatsRow[], paint: Paint): string {
  const [heading = "", ...lines] = table([
    [dimension.toUpperCase(), ...HEADINGS],
    ...rows.map(cellsOf),
  ]).split("\n");
  const body = rows.map((row, index) => {
    const notes = [formatCodes(row), row.unverified > 0 && `${row.unverified} unverified`].filter(Boolean);
    return `${lines[index]}\n${notes.length > 0 ? `  ${paint("dim", oneLine(notes.join("; "), 300))}\n` : ""}`;
  });
  return `${paint("bold", heading)}\n${body.join("")}`;
}

export function statsTables(stats: Stats, dimensions: readonly Dimension[], paint: Paint): string {
  const { by } = stats;
  const sections =
    by.executor.length > 0 ? dimensions.map((dimension) => section(dimension, by[dimension], paint)) : [];
  return [`${statsHeadline(stats)}\n`, ...sections].join("\n");
}
