import { oneLine } from "../../text/text.ts";
import { createTextMask } from "../../verify/secrets/mask.ts";
import { isMap } from "../values/value.ts";

const NAMING_FIELDS = ["title", "name", "id", "path", "file"];
const LONGEST_LABEL = 80;

const mask = createTextMask(process.env);

/** What an item of `forEach` is called where a run is shown: itself, or the field that names it. */
export function labelOf(item: unknown): string | undefined {
  const candidates = isMap(item) ? NAMING_FIELDS.map((field) => item[field]) : [item];
  const name = candidates.find((each) => typeof each === "string" || typeof each === "number");
  // Part of a secret would no longer be known for one, so it is masked before it is cut.
  return name === undefined ? undefined : oneLine(mask(String(name)), LONGEST_LABEL) || undefined;
}
