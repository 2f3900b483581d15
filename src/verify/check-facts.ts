import { composed, decodeText } from "../text/text.ts";
import { type Check, type Failure, verdict } from "./check.ts";
import type { Fact } from "./claims.ts";
import { type Files, refusals } from "./files/files.ts";
import { pathGuesser } from "./files/likely-path.ts";
import { limits } from "./limits.ts";
import { linesOf } from "./match/lines.ts";
import type { Rule } from "./match/rule.ts";

/** A valid fact with a workspace-relative path, and the position that its check takes. */
export interface PendingFact {
  index: number;
  fact: Fact;
  rule: Rule;
}

/** As git has it, a file is binary when there is a NUL near its start. */
const isBinary = (text: string): boolean => text.slice(0, 8000).includes("\0");

/** Checks facts, grouped by path, and puts each verdict at its position in `checks`. */
export async function checkFacts(
  files: Files,
  byPath: Map<string, PendingFact[]>,
  checks: Check[],
): Promise<void> {
  const failed: { pending: PendingFact; failure: Failure; target?: string }[] = [];
  let helpLeft = limits.helpCharacters;
  for await (const read of files.read([...byPath.keys()])) {
    const facts = byPath.get(read.path) ?? [];
    const text = "bytes" in read ? decodeText(read.bytes) : "";
    if ("refusal" in read || isBinary(text)) {
      const failure = refusals["refusal" in read ? read.refusal : "binary"];
      for (const pending of facts) failed.push({ pending, failure });
      continue;
    }
    const file = linesOf(text);
    let lookAgain: ((fact: Fact, rule: Rule) => Failure | undefined) | undefined;
    for (const pending of facts) {
      const { index, fact, rule } = pending;
      if (rule(file, fact, fact.exactText)) {
        checks[index] = { fact, status: "PASS" };
        continue;
      }
      if (!lookAgain) {
        const { secondLook, secretsFor } = await import("./secrets/masked-claims.ts");
        const quotes = facts.map((each) => each.fact.exactText);
        lookAgain = secondLook(text, secretsFor(files.root, quotes));
      }
      const failure = lookAgain(fact, rule);
      if (!failure) {
        checks[index] = { fact, status: "PASS" };
        continue;
      }
      helpLeft -= sizeOfHelp(failure);
      // The copy lets go of the file: a substring keeps the whole of its source in memory.
      const kept = structuredClone(helpLeft < 0 ? withoutHelp(failure) : failure);
      failed.push({ pending, failure: kept, target: read.target });
    }
  }
  if (failed.length === 0) return;

  const secret = await files.ignored([...new Set(failed.flatMap(({ target }) => target ?? []))]);
  const anyMissing = failed.some(({ failure }) => failure.code === "FILE_MISSING");
  const guess = pathGuesser(anyMissing ? await files.list().catch(() => []) : []);
  for (const { pending, failure, target } of failed) {
    const hint = failure.code === "FILE_MISSING" ? guess(pending.fact.file) : undefined;
    let shown = failure;
    if (hint !== undefined) {
      shown = { ...failure, error: `There is no such file; did you mean ${hint}?`, hint };
    }
    if (target !== undefined && secret.has(target)) shown = withoutContents(failure, pending.fact);
    checks[pending.index] = verdict(pending.fact, shown);
  }
}

function sizeOfHelp({ actual = "", diff = "", correction }: Failure): number {
  return actual.length + diff.length + (correction?.exactText.length ?? 0);
}

const withoutHelp = ({ actual: _actual, diff: _diff, correction: _correction, ...rest }: Failure): Failure =>
  rest;

/** A correction of the lines alone stays, unless it fills in what a citation left out with `...`. */
function withoutContents(failure: Failure, { exactText }: Fact): Failure {
  const bare = (text: string): string => composed(text).replace(/\s+/g, "");
  const isQuoted = bare(failure.correction?.exactText ?? "") === bare(exactText);
  if ((failure.code === "WRONG_LINES" && isQuoted) || sizeOfHelp(failure) === 0) return failure;
  const error = failure.error.replace(/\.$/, "; git ignores the file, so its lines are not shown.");
  return { ...withoutHelp(failure), error };
}
