// The reference of YAML keys, from the descriptions in zod's schemas.
import * as z from "zod";
import { code, codeList, table } from "./markdown.ts";

/** Every form that a value may take: each side of a union, and the items of a list. */
const formsOf = (node) => [
  node,
  ...[node.anyOf ?? node.oneOf ?? [], node.items ?? []].flat().flatMap(formsOf),
];

/** The keys that may stand under a value. Where the user chooses the names, as of executors, they are `NAME`. */
function keysUnder(node): [string, z.core.JSONSchema.JSONSchema][] {
  const keys = formsOf(node).flatMap(({ properties = {}, additionalProperties: named }) => [
    ...Object.entries(properties),
    ...(named instanceof Object ? keysUnder(named).map(([key, value]) => [`NAME.${key}`, value]) : []),
  ]);
  return [...new Map(keys)];
}

function rowsOf(path, node, closed) {
  if (!node.description) throw new Error(`The key ${path} needs a .describe() in its schema.`);
  const keys = closed.includes(path) ? [] : keysUnder(node);
  const choices = formsOf(node).flatMap((form) => form.enum ?? []);
  // Keys that speak for themselves, such as `usd` and `tokens`, are only listed.
  const listed = keys.length > 0 && keys.every(([, value]) => !value.description);
  const meaning = [
    node.description,
    choices.length > 0 && `One of ${codeList(choices)}.`,
    listed && `Keys: ${codeList(keys.map(([key]) => key))}.`,
  ];
  return [
    [code(path), meaning.filter(Boolean).join(" ")],
    ...(listed ? [] : keys.flatMap(([key, value]) => rowsOf(`${path}.${key}`, value, closed))),
  ];
}

/**
 * A table of a schema's keys, nested ones included. `omit` names keys to leave out, and `closed` names those whose
 * own keys are described elsewhere.
 */
export function keyTable(schema, { omit = [], closed = [] } = {}) {
  const keys = keysUnder(z.toJSONSchema(schema, { io: "input" })).filter(([key]) => !omit.includes(key));
  return table(
    ["Key", "Meaning"],
    keys.flatMap(([key, value]) => rowsOf(key, value, closed)),
  );
}
