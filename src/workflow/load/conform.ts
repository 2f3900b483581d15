// Checks YAML against a zod schema and words each fault for the person who wrote it.
import * as z from "zod";
import { quote, suggest } from "../../text/nearest.ts";
import { isMap, kindOf } from "../values/value.ts";
import type { YamlPosition } from "./yaml-position.ts";

type Schema = z.core.$ZodType;

/**
 * The keys of a map that are valid. Every other key is reported and left out, so that checking can go on.
 * `misplaced` may say where an unknown key belongs instead.
 */
export function conform<S extends z.ZodObject>(
  schema: S,
  value: unknown,
  place: YamlPosition,
  misplaced?: (key: string) => string | undefined,
): Partial<z.output<S>> {
  if (!isMap(value)) {
    place.error(`expected a map, not ${found(value)}`);
    return {};
  }
  const shape = schema.shape as Record<string, Schema>;
  const valid: Record<string, unknown> = {};
  for (const [key, part] of Object.entries(value)) {
    const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!field) {
      place
        .at(key)
        .key.error(misplaced?.(key) ?? `unknown key ${quote(key)}${suggest(key, Object.keys(shape))}`);
    } else if (part !== null || !isOptional(field)) {
      const result = z.safeParse(field, part);
      if (result.success) valid[key] = result.data;
      else explain(field, part, place.at(key), key);
    }
  }
  for (const [key, field] of Object.entries(shape)) {
    if (!Object.hasOwn(value, key) && !isOptional(field)) place.error(`${quote(key)} is required`);
  }
  return valid as Partial<z.output<S>>;
}

const isOptional = (schema: Schema): boolean => schema._zod.optin !== undefined;

function unwrap(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe) return unwrap(schema.in);
  const wraps = [z.ZodOptional, z.ZodNullable, z.ZodDefault, z.ZodPrefault, z.ZodLazy].some(
    (kind) => schema instanceof kind,
  );
  return wraps ? unwrap((schema as z.ZodOptional).unwrap()) : schema;
}

function alternatives(schema: Schema): Schema[] {
  const inner = unwrap(schema);
  return inner instanceof z.ZodUnion ? inner.options.flatMap(alternatives) : [inner];
}

function kindOfSchema(schema: Schema): string {
  if (schema instanceof z.ZodLiteral) return kindOf([...schema.values][0]);
  const { type } = schema._zod.def;
  if (type === "array" || type === "tuple") return "a list";
  if (type === "object" || type === "record") return "a map";
  return type === "enum" ? "a string" : type === "null" ? "null" : `a ${type}`;
}

function describe(schema: Schema): string {
  if (schema instanceof z.ZodEnum) return schema.options.join(" or ");
  if (schema instanceof z.ZodLiteral) return [...schema.values].join(" or ");
  return schema instanceof z.ZodBoolean ? "true or false" : kindOfSchema(schema);
}

function found(value: unknown): string {
  if (typeof value === "string") return quote(value);
  return typeof value === "number" || typeof value === "boolean"
    ? String(value)
    : value
      ? kindOf(value)
      : "nothing";
}

/** Reports at least one fault if `value` does not fit, each at the innermost place. Says whether it did. */
function explain(schema: Schema, value: unknown, place: YamlPosition, label: string): boolean {
  const { error } = z.safeParse(schema, value);
  if (!error) return false;
  const options = alternatives(schema);
  const fitting = options.filter((option) => kindOfSchema(option) === kindOf(value));
  const [closest] = fitting.toSorted((a, b) => sharedKeys(b, value) - sharedKeys(a, value));

  if (closest instanceof z.ZodEnum) {
    place.error(`${label} cannot be ${found(value)}${suggest(String(value), closest.options.map(String))}`);
  } else if (!closest || closest instanceof z.ZodLiteral) {
    const custom = error.issues.find((issue) => !issue.message.startsWith("Invalid"))?.message;
    const expected = [...new Set(options.map(describe))].join(" or ");
    place.error(`${label} ${custom ?? `must be ${expected}`}, not ${found(value)}`);
  } else if (!explainParts(closest, value, place, label)) {
    const [issue] = (z.safeParse(closest, value).error ?? error).issues;
    place.error(`${label} ${issue ? complaint(issue) : "is not valid"}`);
  }
  return true;
}

function explainParts(schema: Schema, value: unknown, place: YamlPosition, label: string): boolean {
  const faults: boolean[] = [];
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      faults.push(explain(schema.element, item, place.at(index), `an item of ${label}`));
    }
  } else if (schema instanceof z.ZodRecord && isMap(value)) {
    for (const [key, part] of Object.entries(value)) {
      faults.push(explain(schema.keyType, key, place.at(key).key, `a name in ${label}`));
      faults.push(explain(schema.valueType, part, place.at(key), `${label}.${key}`));
    }
  } else if (schema instanceof z.ZodObject && isMap(value)) {
    const shape = schema.shape as Record<string, Schema>;
    for (const [key, part] of Object.entries(value)) {
      const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
      if (!field) {
        place.at(key).key.error(`unknown key ${quote(key)} in ${label}${suggest(key, Object.keys(shape))}`);
      }
      faults.push(!field || explain(field, part, place.at(key), `${label}.${key}`));
    }
    for (const [key, field] of Object.entries(shape)) {
      if (Object.hasOwn(value, key) || isOptional(field)) continue;
      place.error(`${label} needs ${quote(key)}`);
      faults.push(true);
    }
  }
  return faults.includes(true);
}

function sharedKeys(schema: Schema, value: unknown): number {
  if (!(schema instanceof z.ZodObject) || !isMap(value)) return 0;
  return Object.keys(value).filter((key) => Object.hasOwn(schema.shape, key)).length;
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.code === "too_small") {
    if (issue.origin === "string" || issue.origin === "array") return "must not be empty";
    return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
  }
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  if (issue.code === "invalid_type") {
    return issue.expected === "int" ? "must be a whole number" : "must be finite";
  }
  return issue.message;
}
