// A worker's claim as it is shown: the quote that was checked, apart from the sentence that was not.
import type { Claim } from "../../journal/events/job-events.ts";
import type { Outcome } from "../../journal/events/outcome.ts";
import { excerpt } from "../../text/format.ts";
import { isRecord } from "../../verify/claims.ts";
import { citedPlace } from "../../verify/report/feedback.ts";

const LONGEST_TEXT = 50_000;

export interface Quote extends Pick<Claim, "status" | "code" | "error"> {
  place: string;
  /** What the worker offers the quote as evidence for. Nobody has checked it. */
  point: string | undefined;
  quote: string | undefined;
  /** Where the quote really is, if `verify: relocate` mended the citation. */
  correctedTo: string | undefined;
}

/** `outcome` is that of the claim's job. */
export function quoteOf(
  { fact, status, code, error, correction }: Claim,
  outcome: Outcome | undefined,
): Quote {
  const text = (name: string): string | undefined => {
    const value = isRecord(fact) ? fact[name] : undefined;
    return typeof value === "string" ? excerpt(value, LONGEST_TEXT) : undefined;
  };
  const found = correction && citedPlace(correction);
  const wasMended = outcome?.facts.some((each) => each.corrected && citedPlace(each) === found);
  return {
    status,
    code,
    error,
    place: citedPlace(fact),
    point: text("claim"),
    quote: text("exactText"),
    correctedTo: wasMended ? found : undefined,
  };
}
