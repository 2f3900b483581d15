// The file that a claim cited, as it was when the claim was checked.
import type { Claim } from "../../journal/events/job-events.ts";
import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { Bookkeeper } from "../../journal/folds/bookkeeper.ts";
import { decodeText, shortened } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";
import { type Fact, type LineRange, readFact } from "../../verify/claims.ts";
import { type Files, refusals } from "../../verify/files/files.ts";
import { linesOf } from "../../verify/match/lines.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { withWorkspace } from "./with-workspace.ts";

const CONTEXT = 5;
const MOST_LINES = 200;
const LONGEST_LINE = 1000;

interface SourceLine {
  number: number;
  text: string;
  /** `found` is where the quote really is, if that is not where it was cited. */
  mark: "cited" | "found" | undefined;
}

export type CitedSource = { file: string; lines: SourceLine[] } | { problem: string };

const holds = (range: LineRange | undefined, number: number): boolean =>
  range !== undefined && number >= range.startLine && number <= range.endLine;

/** `seq` is that of the attempt's start, and `index` counts its claims from 0. */
export async function citedSource(
  { folder, start }: RunEntry,
  seq: number,
  index: number,
): Promise<CitedSource> {
  const { attempts } = new Bookkeeper(readJournal(journalPath(folder)).events);
  const attempt = attempts.all.find((each) => each.seq === seq);
  const claim = attempt?.claims[index];
  if (!attempt || !claim) throw new UsageError("The run has no such claim.");
  const fact = readFact(claim.fact);
  const tree = typeof fact === "string" ? undefined : attempt.trees[fact.at ?? "after"];
  if (typeof fact === "string" || tree === undefined) return { problem: "This claim cites no lines." };

  return withWorkspace(start.workspace, (workspace) => sourceIn(workspace.files(tree), fact, claim));
}

async function sourceIn(files: Files, fact: Fact, claim: Claim): Promise<CitedSource> {
  for await (const read of files.read([fact.file])) {
    if ("refusal" in read) {
      const ignored = read.refusal === "missing" && claim.code !== "FILE_MISSING";
      return {
        problem: ignored ? "Git ignores this file, so no snapshot holds it." : refusals[read.refusal].error,
      };
    }
    if (claim.code === "UNREADABLE") break;
    return { file: fact.file, lines: around(decodeText(read.bytes), fact, claim.correction) };
  }
  return { problem: refusals.binary.error };
}

function around(content: string, cited: LineRange, found: LineRange | undefined): SourceLine[] {
  const lines = linesOf(maskByLine(content));
  const numbers = new Set<number>();
  for (const { startLine, endLine } of found ? [cited, found] : [cited]) {
    // A range past the end shows how the file ends.
    const first = Math.max(1, Math.min(startLine, lines.count) - CONTEXT);
    const last = Math.min(endLine + CONTEXT, lines.count, first + MOST_LINES);
    for (let number = first; number <= last; number++) numbers.add(number);
  }
  return [...numbers]
    .toSorted((a, b) => a - b)
    .map((number) => ({
      number,
      text: shortened(lines.slice({ startLine: number, endLine: number }).trimEnd(), LONGEST_LINE),
      mark: holds(found, number) ? "found" : holds(cited, number) ? "cited" : undefined,
    }));
}
