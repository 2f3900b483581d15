// What the account of trust says to a person. The terminal, receipts, MCP and the page take their words from here.
import { count } from "../../text/format.ts";
import type { OpenPoint, Trust } from "../events/trust.ts";
import { workerSays } from "./worker-says.ts";
import { titleOf } from "./proof-words.ts";

const LEVELS = {
  proved: { label: "proved", tone: "good" },
  partly: { label: "partly proved", tone: "plain" },
  checks: { label: "checks passed", tone: "plain" },
  quotes: { label: "quotes only", tone: "plain" },
  look: { label: "needs a look", tone: "warning" },
  unchecked: { label: "unverified", tone: "warning" },
  none: { label: "", tone: "plain" },
} as const satisfies Record<Trust["level"], { label: string; tone: string }>;

/** A word or three, for a badge or a column. Empty where no work stands. */
export const trustLabel = ({ level }: Pick<Trust, "level">): string => LEVELS[level].label;

/** Only work that is proved is `good`. */
export const trustTone = ({ level }: Pick<Trust, "level">): "good" | "plain" | "warning" =>
  LEVELS[level].tone;

function testsPart({ passed, failed, perTest }: NonNullable<Trust["tests"]>): string {
  if (!perTest) return `the test command ${passed > 0 ? "passes" : "fails"}`;
  return `${count(passed, "test")} ${passed === 1 ? "passes" : "pass"}${failed > 0 ? `, ${failed} failing` : ""}`;
}

function changePart({ files: { changed, unproved, untested }, tests }: Trust): string | false {
  const part = (files: number): string =>
    files === changed ? "this change" : `${files} of the ${count(changed, "changed file")}`;
  if (untested > 0) return `no test ran on ${part(untested)}`;
  if (unproved > 0) return `no test proves ${part(unproved)}`;
  return changed > 0 && tests?.fixed === 0 && "no test needs this change";
}

/** What the level rests on, such as "12 tests pass, 1 fixed, 2 quotes true". It holds no text of a user or a worker. */
export function trustDetail(trust: Trust): string {
  const { level, tests, checks, quotes, approved, uncheckedJobs, openCount } = trust;
  const parts = [
    openCount > 0 && `${openCount} to read`,
    tests && testsPart(tests),
    tests && tests.fixed > 0 && `${tests.fixed} fixed`,
    approved > 0 && `${count(approved, "finding")} approved`,
    !tests && checks > 0 && count(checks, "check"),
    quotes > 0 && count(quotes, "true quote"),
    level !== "unchecked" && uncheckedJobs > 0 && `${count(uncheckedJobs, "job")} unverified`,
    changePart(trust),
  ];
  return parts.filter(Boolean).join(", ");
}

/** The level and what it rests on, in one line. */
export function describeTrust(trust: Trust): string {
  const detail = trust.level === "none" ? "" : trustDetail(trust);
  return `${trustLabel(trust)}${detail && `: ${detail}`}`;
}

/** A status with what was checked, such as "accepted, needs a look". "Accepted" never stands alone beside work. */
export function describeStatus({
  status,
  reason,
  trust,
}: {
  status: string;
  reason: string | null;
  trust: Trust | null;
}): string {
  if (reason) return `${status} (${reason})`;
  return [status, status === "accepted" && trust && trustLabel(trust)].filter(Boolean).join(", ");
}

/** What an open point is about. Like its `message`, this may hold a user's or a worker's text. */
export function titleOfPoint(point: OpenPoint): string {
  if (point.kind === "finding") return titleOf(point);
  if (point.kind === "claim") return `False quote at ${point.place} (${point.code})`;
  return `${point.phase} failed${point.reason ? ` (${point.reason})` : ""}`;
}

/** Each open point in a line, and how many were left out. */
export function openLines({ open, openCount }: Pick<Trust, "open" | "openCount">): string[] {
  const lines = open.map((point) => {
    const why = point.kind === "finding" && point.why ? ` ${workerSays(point.why)}` : "";
    return `${titleOfPoint(point)}${point.message && `: ${point.message}`}${why}`;
  });
  return openCount > open.length ? [...lines, `and ${openCount - open.length} more`] : lines;
}
