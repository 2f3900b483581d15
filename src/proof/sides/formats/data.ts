// Parts of parsed JSON or TOML, each named by the keys that lead to it.
import { isRecord } from "../../../verify/claims.ts";

export type Table = Record<string, unknown>;
export type KeyPath = string[];

export const valueAt = (data: unknown, path: KeyPath): unknown =>
  path.reduce((at, key) => (isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined), data);

export function tableAt(data: unknown, path: KeyPath): Table {
  const value = valueAt(data, path);
  return isRecord(value) ? value : {};
}

/** Sets a value in place. `undefined` deletes it, and any table that this leaves empty. */
export function setAt(data: Table, [key = "", ...rest]: KeyPath, value: unknown): void {
  let own = value;
  if (rest.length > 0) {
    const inner = tableAt(data, [key]);
    setAt(inner, rest, value);
    own = Object.keys(inner).length > 0 ? inner : undefined;
  }
  if (own === undefined) delete data[key];
  else Object.defineProperty(data, key, { value: own, enumerable: true, writable: true, configurable: true });
}

/** The order of keys counts, as it does in a package's `exports`. */
export const isSame = (a: unknown, b: unknown): boolean => written(a) === written(b);

const written = (data: unknown): string =>
  JSON.stringify(data, (_, value: unknown) => (typeof value === "bigint" ? `${value}n` : value));

export const differing = (a: Table, b: Table, paths: readonly KeyPath[]): KeyPath[] =>
  paths.filter((path) => !isSame(valueAt(a, path), valueAt(b, path)));

export function isSameWithout(a: Table, b: Table, paths: readonly KeyPath[]): boolean {
  const [restOfA, restOfB] = [a, b].map((data) => {
    const rest = JSON.parse(written(data)) as Table;
    for (const path of paths) setAt(rest, path, undefined);
    return rest;
  });
  return isSame(restOfA, restOfB);
}
