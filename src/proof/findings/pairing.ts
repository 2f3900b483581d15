// Finds the new test that a vanished one has become: by its name, then by its body, then by its place.
import { lastName, type Test } from "../runs/test-run.ts";
import type { Body } from "./bodies.ts";

export interface Side {
  /** In the order of their files. */
  tests: readonly Test[];
  /** Those that run on this side alone. */
  unmatched: readonly Test[];
  bodies: ReadonlyMap<string, Body>;
}

type KeyOf = (test: Test, side: Side) => string | undefined;

/** The successor of each old test that has one, by its id. One that `stays` is still there, though it does not run. */
export function pairUp(old: Side, current: Side, stays: (test: Test) => boolean): Map<string, Test> {
  const pairs = new Map<string, Test>();
  const taken = new Set<string>();

  function pairBy(keyOf: KeyOf, mayStay = false): void {
    const waiting = new Map<string | undefined, Test[]>();
    for (const test of current.unmatched.filter(({ id }) => !taken.has(id)).toReversed()) {
      const key = keyOf(test, current);
      if (!waiting.has(key)) waiting.set(key, []);
      waiting.get(key)?.push(test);
    }
    waiting.delete(undefined);
    for (const test of old.unmatched.filter((it) => !pairs.has(it.id) && (mayStay || !stays(it)))) {
      const successor = waiting.get(keyOf(test, old))?.pop();
      if (!successor) continue;
      pairs.set(test.id, successor);
      taken.add(successor.id);
    }
  }

  const unnumbered = (name: string): string => name.replace(/ #\d+$/, "");
  pairBy(({ id }) => unnumbered(id), true);
  pairBy(({ id, file }) => unnumbered(id.slice(file.length)));
  pairBy((test) => unnumbered(lastName(test)));
  pairBy(({ id }, { bodies }) => bodies.get(id)?.essence);
  if (pairs.size === old.unmatched.length || taken.size === current.unmatched.length) return pairs;

  const movedTo = new Map(
    old.unmatched.flatMap(({ id, file }) => (pairs.has(id) ? [[file, pairs.get(id)?.file]] : [])),
  );
  const filesNow = new Set(current.tests.map(({ file }) => file));
  const places = new Map([
    [
      old,
      placesOf(
        old,
        (id) => pairs.get(id)?.id,
        (file) => (filesNow.has(file) ? file : (movedTo.get(file) ?? file)),
      ),
    ],
    [
      current,
      placesOf(
        current,
        (id) => (taken.has(id) ? id : undefined),
        (file) => file,
      ),
    ],
  ]);
  pairBy(({ id }, side) => places.get(side)?.get(id));
  return pairs;
}

/** A test's place is the nearest one above it that both sides have, or else the top of its file. */
function placesOf(
  { tests, unmatched, bodies }: Side,
  pairedAs: (id: string) => string | undefined,
  fileNow: (file: string) => string,
): Map<string, string> {
  const alone = new Set(unmatched.map(({ id }) => id));
  const lineOf = ({ id, line }: Test): number => bodies.get(id)?.line ?? line ?? 0;
  const above = new Map<string, string>();
  const places = new Map<string, string>();
  for (const { id, file } of tests.toSorted((a, b) => lineOf(a) - lineOf(b))) {
    const shared = alone.has(id) ? pairedAs(id) : id;
    if (shared === undefined) places.set(id, above.get(file) ?? fileNow(file));
    else above.set(file, shared);
  }
  return places;
}
