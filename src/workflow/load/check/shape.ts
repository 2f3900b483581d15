// What validation knows about a value before any run. Every shape also allows null.
import type { OutputType } from "../../../job/output-type.ts";
import { findingSchema, proofSchema } from "../../../journal/events/proof.ts";
import { quote, suggest } from "../../../text/nearest.ts";

export type Shape =
  | { kind: "any" | "number" | "boolean" }
  | { kind: "string"; words?: string[]; hint?: string }
  | { kind: "list"; item: Shape }
  | MapShape;

export interface MapShape {
  kind: "map";
  field(name: string): Shape | undefined;
  /** The whole message for a name that is not a field. `holder` is how the map was referred to. */
  missing(name: string, holder: string): string;
}

export const ANY: Shape = { kind: "any" };
export const STRING: Shape = { kind: "string" };
export const NUMBER: Shape = { kind: "number" };
export const BOOLEAN: Shape = { kind: "boolean" };

export const listShape = (item: Shape): Shape => ({ kind: "list", item });

/** A field may be a function, for shapes that refer to each other or are rarely wanted. */
export function mapShape(fields: Iterable<[string, Shape | (() => Shape)]>, noun = "field"): MapShape {
  const known = new Map(fields);
  return {
    kind: "map",
    field(name) {
      const shape = known.get(name);
      return typeof shape === "function" ? shape() : shape;
    },
    missing: (name, holder) => `${holder} has no ${noun} ${quote(name)}${suggest(name, known.keys())}`,
  };
}

export const FACT = mapShape(
  Object.entries({
    file: STRING,
    startLine: NUMBER,
    endLine: NUMBER,
    exactText: STRING,
    claim: STRING,
    at: STRING,
    corrected: BOOLEAN,
    stale: BOOLEAN,
  }),
);

const fields = (shapes: Record<string, Shape>): Shape => mapShape(Object.entries(shapes));
const words = ({ options }: { options: string[] }): Shape => ({ kind: "string", words: options });
const PLACE = { file: STRING, line: NUMBER };

export const PROOF = fields({
  verdict: words(proofSchema.shape.verdict),
  command: STRING,
  tests: fields({ passed: NUMBER, failed: NUMBER, skipped: NUMBER, perTest: BOOLEAN }),
  fixed: listShape(STRING),
  edited: listShape(fields({ ...PLACE, test: STRING })),
  marks: listShape(fields({ ...PLACE, text: STRING })),
  findings: listShape(
    fields({
      ...PLACE,
      code: words(findingSchema.shape.code),
      level: words(findingSchema.shape.level),
      test: STRING,
      tests: listShape(STRING),
      message: STRING,
      detail: STRING,
      diff: STRING,
      why: STRING,
    }),
  ),
});

export function shapeOfOutput(type: OutputType): Shape {
  switch (type.kind) {
    case "fact":
      return FACT;
    case "words":
      return { kind: "string", words: type.words };
    case "list":
      return listShape(shapeOfOutput(type.item));
    case "map":
      return mapShape(type.fields.map((field) => [field.name, shapeOfOutput(field.type)]));
    default:
      return { kind: type.kind };
  }
}

/** One step into a shape, or why there is none. An undefined key is one that a run computes. */
export function stepInto(
  shape: Shape,
  key: string | number | undefined,
  holder: string,
): Shape | { problem: string } {
  if (shape.kind === "any") return ANY;
  if (shape.kind === "map") {
    if (key === undefined) return ANY;
    return shape.field(String(key)) ?? { problem: shape.missing(String(key), holder) };
  }
  if (shape.kind === "list" && typeof key !== "string") return shape.item;
  const what = typeof key === "string" ? `field ${quote(key)}` : "items";
  const hint =
    key === "length" || key === "size" ? "; its length is .size in a template and size(…) in CEL" : "";
  return { problem: `${holder} is a ${shape.kind}, which has no ${what}${hint}` };
}

/** Why a string can never equal `word`. */
export function wordProblem(shape: Shape, word: unknown, holder: string): string | undefined {
  if (shape.kind !== "string" || typeof word !== "string" || !shape.words || shape.words.includes(word)) {
    return undefined;
  }
  return `${holder} is never ${quote(word)}${suggest(word, shape.words)}`;
}

/** The end of a message about a wrong type, when one of the shapes knows the cure. */
export const hintOf = (...shapes: Shape[]): string =>
  shapes.map((shape) => (shape.kind === "string" && shape.hint ? `; ${shape.hint}` : "")).find(Boolean) ?? "";
