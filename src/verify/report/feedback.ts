import { shortened } from "../../text/text.ts";
import type { FailedCheck } from "../check.ts";
import { isRecord } from "../claims.ts";

/** Names a claim, valid or not, in a few words: `src/cart.ts:4-5`, or `absent "oldName("`. */
export function citedPlace(claim: unknown): string {
  const brief = (value: unknown): string =>
    shortened(typeof value === "string" ? value : (JSON.stringify(value) ?? "?"), 120);
  if (!isRecord(claim)) return brief(claim);
  if (claim.file === undefined && "text" in claim) return `absent ${brief(JSON.stringify(claim.text))}`;
  const lines = claim.startLine === claim.endLine ? [claim.startLine] : [claim.startLine, claim.endLine];
  return `${brief(claim.file)}:${lines.map(brief).join("-")}${claim.at === "before" ? " (before)" : ""}`;
}

/** Tells a model why one claim failed: the sentence, then the corrected fact or else the true lines. */
export function feedbackFor(check: FailedCheck): string {
  const { code, error, correction, actual, diff } = check;
  const heading = `${citedPlace(check.fact)} ${code}: ${error}`;
  if (correction) return `${heading}\nThis fact would pass:\n${JSON.stringify(correction)}`;
  if (actual === undefined) return heading;

  const first = check.candidates?.[0]?.startLine ?? (isRecord(check.fact) ? Number(check.fact.startLine) : 1);
  const numbered = actual.split("\n").map((line, index) => `${first + index}\t${line}`);
  return [heading, "The file has:", ...numbered, "Your quote (-) against the file (+):", diff].join("\n");
}
