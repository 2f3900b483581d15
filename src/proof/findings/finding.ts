import type { Finding } from "../../journal/events/proof.ts";
import { oneLine } from "../../text/text.ts";
import type { Failure } from "../runs/mixes.ts";

const LEVELS: Record<Finding["code"], Finding["level"]> = {
  BROKEN: "error",
  NOTHING_RAN: "error",
  UNPROVED: "note",
  SILENCED: "look",
  REWRITTEN: "look",
  DROPPED: "look",
  STILL_FAILING: "look",
  FLAKY: "look",
  UNCHECKED: "look",
};

export function finding(
  code: Finding["code"],
  message: string,
  about?: Partial<Failure>,
  detail?: string,
): Finding {
  const { id, file, line } = about ?? {};
  return {
    code,
    level: LEVELS[code],
    ...(id && { test: id }),
    ...(file && { file }),
    ...(line !== undefined && { line }),
    message,
    ...(detail && { detail }),
  };
}

/** A finding whose message ends with the first line of a failure. */
export function withFailure(
  code: Finding["code"],
  lead: string,
  about: Partial<Failure>,
  failure = "",
): Finding {
  const [first = "", ...rest] = failure.split("\n").filter((line) => line.trim() !== "");
  const message = first === "" ? `${lead}.` : `${lead}: ${oneLine(first, 200)}`;
  return finding(code, message, about, rest.length > 0 || first.length > 200 ? failure : undefined);
}
