// What a claim says to a person. Only its place and its quote are checked, so only those may stand beside a tick.
import { oneLine, printable } from "../../text/text.ts";
import { isRecord } from "../../verify/claims.ts";
import { citedPlace } from "../../verify/report/feedback.ts";
import { line, type Line } from "./line.ts";
import { workerSays } from "./worker-says.ts";

const textAt = (fact: unknown, name: string): string =>
  isRecord(fact) && typeof fact[name] === "string" ? fact[name] : "";

/** The lines that it quotes, without the blank ones. */
export const quotedLines = (fact: unknown): string[] =>
  textAt(fact, "exactText")
    .split("\n")
    .filter((each) => each.trim() !== "");

/** What the worker makes of the quote. Nobody has checked that. */
export const pointOf = (fact: unknown): string => textAt(fact, "claim");

/** Its place, and the start of its quote. */
export function describeQuote(fact: unknown): string {
  const [first, ...rest] = quotedLines(fact);
  const quote = first === undefined ? "" : `  ${oneLine(first, 100)}${rest.length > 0 ? " …" : ""}`;
  return printable(citedPlace(fact)) + quote;
}

export const trueClaimLine = (fact: unknown): Line =>
  line("good", describeQuote(fact), workerSays(oneLine(pointOf(fact))));
