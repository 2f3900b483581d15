// Finds the new test that a vanished one has become: by its name, then by its body, then by its place.
import { lastName, type Test } from "../runs/test-run.ts";
import type { Body } from "./bodies.ts";
import { grouped } from "./grouped.ts";

export interface Side {
  /** In the order of their files. */
  tests: readonly Test[];
  /** Those that run on this side alone. */
  unmatched: readonly Test[];
  bodies: ReadonlyMap<string, Body>;
}

type KeyOf = (test: Test, side: Side) => string | undefined;

/** The share of their words that two tests have in common when one is the other with a small edit. */
const NEARLY_THE_SAME = 0.85;
const MOST_CHOICES = 2500;
const LONGEST_BODY = 2000;
const WORD = /[\p{L}\d]+/gu;

/** The successor of each old test that has one, by its id. One that `stays` is still there, though it does not run. */
export function pairUp(old: Side, current: Side, stays: (test: Test) => boolean): Map<string, Test> {
  const pairs = new Map<string, Test>();
  const taken = new Set<string>();

  function pairBy(keyOf: KeyOf, { mayStay = false, leastShare = 0 } = {}): void {
    const free = current.unmatched.filter(({ id }) => !taken.has(id));
    const waiting = grouped(free, (test) => keyOf(test, current));
    const vanished = old.unmatched.filter((test) => !pairs.has(test.id) && (mayStay || !stays(test)));
    for (const [key, tests] of grouped(vanished, (test) => keyOf(test, old))) {
      if (key === undefined) continue;
      for (const [{ id }, successor] of choices(tests, waiting.get(key) ?? [], leastShare)) {
        if (pairs.has(id) || taken.has(successor.id)) continue;
        pairs.set(id, successor);
        taken.add(successor.id);
      }
    }
  }

  /** The pairs that could be made, the most alike first. Long lists are paired in their order. */
  function choices(tests: readonly Test[], successors: readonly Test[], leastShare: number): [Test, Test][] {
    if (tests.length * successors.length > MOST_CHOICES) {
      if (leastShare > 0) return [];
      return tests.flatMap((test, at): [Test, Test][] => (successors[at] ? [[test, successors[at]]] : []));
    }
    const candidates = successors.map((successor) => ({ successor, words: wordsOf(successor, current) }));
    return tests
      .flatMap((test) => {
        const own = wordsOf(test, old);
        return candidates.map(({ successor, words }) => ({
          test,
          successor,
          share: shared(own.all, words.all),
          // The cases of one table differ in nothing else.
          ofName: shared(own.ofName, words.ofName),
        }));
      })
      .filter(({ share }) => share >= leastShare)
      .toSorted((a, b) => b.share - a.share || b.ofName - a.ofName)
      .map(({ test, successor }) => [test, successor]);
  }

  const unnumbered = (name: string): string => name.replace(/ #\d+$/, "");
  pairBy(({ id }) => unnumbered(id), { mayStay: true });
  pairBy(({ id, file }) => unnumbered(id.slice(file.length)));
  pairBy((test) => unnumbered(lastName(test)));
  pairBy(({ id }, { bodies }) => bodies.get(id)?.essence);
  pairBy(({ file }) => file, { leastShare: NEARLY_THE_SAME });
  if (pairs.size === old.unmatched.length || taken.size === current.unmatched.length) return pairs;

  const movedTo = new Map(
    old.unmatched.flatMap(({ id, file }) => (pairs.has(id) ? [[file, pairs.get(id)?.file]] : [])),
  );
  const filesNow = new Set(current.tests.map(({ file }) => file));
  const fileNow = (file: string): string => (filesNow.has(file) ? file : (movedTo.get(file) ?? file));
  const oldPlaces = placesOf(old, (id) => pairs.get(id)?.id, fileNow);
  const newPlaces = placesOf(current, (id) => (taken.has(id) ? id : undefined), fileNow);
  pairBy(({ id }, side) => (side === old ? oldPlaces : newPlaces).get(id));
  return pairs;
}

function wordsOf(test: Test, { bodies }: Side): Record<"all" | "ofName", Set<string>> {
  const [name, body = ""] = [lastName(test), bodies.get(test.id)?.text.slice(0, LONGEST_BODY)];
  return { all: new Set(`${name} ${body}`.match(WORD)), ofName: new Set(name.match(WORD)) };
}

/** The share of their words that both have. */
function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const both = [...a].filter((word) => b.has(word)).length;
  return both / (a.size + b.size - both || 1);
}

/** A test's place is the nearest one above it that both sides have, or else the top of its file. */
function placesOf(
  { tests, unmatched, bodies }: Side,
  pairedAs: (id: string) => string | undefined,
  fileNow: (file: string) => string,
): Map<string, string> {
  const alone = new Set(unmatched.map(({ id }) => id));
  const inOrder = tests
    .map(({ id, file, line = 0 }) => ({
      id,
      file,
      line: bodies.get(id)?.line ?? line,
      anchor: alone.has(id) ? pairedAs(id) : id,
    }))
    // The cases of one table have one line, and so one place: below all the cases that both sides have.
    .toSorted((a, b) => a.line - b.line || (a.line === 0 ? 0 : byAnchor(a.anchor, b.anchor)));
  const above = new Map<string, string>();
  const places = new Map<string, string>();
  for (const { id, file, anchor } of inOrder) {
    if (anchor === undefined) places.set(id, above.get(file) ?? fileNow(file));
    else above.set(file, anchor);
  }
  return places;
}

function byAnchor(a: string | undefined, b: string | undefined): number {
  if (a === b) return 0;
  return b === undefined || (a !== undefined && a < b) ? -1 : 1;
}
