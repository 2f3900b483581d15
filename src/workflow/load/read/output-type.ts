import type { OutputType } from "../../../job/output-type.ts";
import { nearest, quote } from "../../../text/nearest.ts";
import { isMap } from "../../values/value.ts";
import type { YamlPosition } from "../yaml-position.ts";

const BASIC = ["string", "number", "boolean", "fact"] as const;
const FORMS = "a type is string, number, boolean, fact, a | b, [T] or a map";

/** Reads a job's `output`. Undefined when some part of it is wrong. */
export function readOutputType(value: unknown, place: YamlPosition): OutputType | undefined {
  if (typeof value === "string") return readWord(value.trim(), place);
  if (Array.isArray(value)) {
    if (value.length !== 1) {
      return refuse(place, "a list type holds one type, as in [string]; a choice is a | b");
    }
    const item = readOutputType(value[0], place.at(0));
    return item && { kind: "list", item };
  }
  if (!isMap(value)) return refuse(place, FORMS);

  const names = new Set<string>();
  const fields = Object.entries(value).flatMap(([key, part]) => {
    const name = key.replace(/\?$/, "");
    if (names.has(name)) place.at(key).key.error(`the key ${quote(name)} appears twice`);
    if (name === "" || name === "__proto__") place.at(key).key.error("this cannot be a key");
    names.add(name);
    const type = readOutputType(part, place.at(key));
    return type ? [{ name, optional: name !== key, type }] : [];
  });
  return fields.length === Object.keys(value).length ? { kind: "map", fields } : undefined;
}

function readWord(text: string, place: YamlPosition): OutputType | undefined {
  const basic = BASIC.find((kind) => kind === text);
  if (basic) return { kind: basic };
  if (text.includes("|")) {
    const words = text.split("|").map((word) => word.trim());
    if (words.includes("")) return refuse(place, "a choice has a word on each side of every |");
    if (words.every((word) => word === "null" || BASIC.some((kind) => kind === word))) {
      return refuse(
        place,
        "a | b chooses between words, not types; a key that may be missing is written key?",
      );
    }
    return { kind: "words", words: [...new Set(words)] };
  }
  if (text.endsWith("[]")) return refuse(place, `a list type is written [${text.slice(0, -2)}]`);
  if (text.endsWith("?")) return refuse(place, `the ? goes on the key, as in key?: ${text.slice(0, -1)}`);
  const best = nearest(text, BASIC);
  return refuse(place, `unknown type ${quote(text)}; ${best ? `did you mean ${quote(best)}?` : FORMS}`);
}

function refuse(place: YamlPosition, message: string): undefined {
  place.error(message);
  return undefined;
}
