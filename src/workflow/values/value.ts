// What templates and expressions read: JSON, with two kinds of hole in it.
import type { Json } from "../model.ts";

/** Gives the value of a name, or undefined when there is no such name. */
export type Names = (name: string) => unknown;

/** The characters in a phase's `tail`. */
export const TAIL_LENGTH = 6000;

/** A template or an expression could not be computed from the values of this run. */
export class ValueError extends Error {
  override name = "ValueError";
}

/** A value that costs something to get. It is fetched at most once, when something reads it. */
export class Deferred {
  readonly #fetch: () => Promise<Json>;
  #value: Promise<Json> | undefined;

  constructor(fetch: () => Promise<Json>) {
    this.#fetch = fetch;
  }

  get(): Promise<Json> {
    return (this.#value ??= this.#fetch());
  }
}

/** A value that could not be had. Whatever reads it fails, with `why`. */
export class Refused extends Deferred {
  constructor(why: string) {
    super(() => Promise.reject(new ValueError(why)));
  }
}

/** One that most phases lack. So `has()` finds that it is not there, and it is null in a phase that is read whole. */
export class Absent extends Refused {}

/** A value that only a run can give. A dry run shows it as a mark that names the reference. */
export class Unknown {
  readonly reference: string;

  constructor(reference: string) {
    this.reference = reference;
  }

  /** Whether some text of a dry run has a mark in it. */
  static marks(text: string): boolean {
    return text.includes("‹");
  }

  member(key: string | number): Unknown {
    return new Unknown(typeof key === "number" ? `${this.reference}[${key}]` : `${this.reference}.${key}`);
  }

  toString(): string {
    return `‹${this.reference}›`;
  }

  toJSON(): string {
    return this.toString();
  }

  /** A template's loop over it shows its body once. */
  *[Symbol.iterator](): Iterator<Unknown> {
    yield new Unknown(`an item of ${this.reference}`);
  }
}

/** All names as one map, which is also what `phases` means. It can be indexed but not listed. */
export class Namespace {
  readonly #names: Names;

  constructor(names: Names) {
    this.#names = names;
  }

  get(name: string): unknown {
    return name === "phases" ? this : this.#names(name);
  }
}

export function isMap(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** What a fact means by the keys that it leaves out, which it does to stay short in a prompt. */
const FACT_DEFAULTS = new Map<string | number, Json>(
  Object.entries({ claim: null, at: "after", stale: false, corrected: false }),
);

/** One step into a value; undefined when there is no such member. Every member of null is null. */
export function memberOf(value: unknown, key: string | number): unknown {
  if (value === null) return null;
  if (value instanceof Unknown) return value.member(key);
  if (value instanceof Namespace) return value.get(String(key));
  if (Array.isArray(value)) return Number.isInteger(key) ? value.at(Number(key)) : undefined;
  if (!isMap(value)) return undefined;
  if (Object.hasOwn(value, key)) return value[key];
  return "exactText" in value ? FACT_DEFAULTS.get(key) : undefined;
}

/** A copy with every deferred part fetched. Unknown parts stay. */
export async function settle(value: unknown): Promise<unknown> {
  if (value instanceof Absent) return null;
  if (value instanceof Deferred) return value.get();
  if (value instanceof Namespace) throw new ValueError('`phases` needs a name, as in phases["check-env"]');
  if (!holds(value, Deferred)) return value;
  // One at a time: each may start a process, and a list can have thousands.
  const entries: [string, unknown][] = [];
  for (const [key, part] of Object.entries(value as object)) entries.push([key, await settle(part)]);
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

/** Whether a value is, or has at any depth, a hole of this kind. */
export function holds(value: unknown, kind: typeof Deferred | typeof Unknown): boolean {
  if (value instanceof kind) return true;
  if (Array.isArray(value)) return value.some((part) => holds(part, kind));
  return isMap(value) && Object.values(value).some((part) => holds(part, kind));
}

/** A settled value as text: null is empty, and lists and maps are JSON. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "string" || value instanceof Unknown ? value.toString() : JSON.stringify(value);
}

/** A value's kind, for a message. */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "a map";
  return typeof value === "boolean" ? "a boolean" : typeof value === "string" ? "a string" : "a number";
}
