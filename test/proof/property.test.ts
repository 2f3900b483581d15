// Seeded mixes of honest changes and cheats, on the real `node --test`. Each cheat is named, and nothing else is.
import fc from "fast-check";
import { expect, test } from "vitest";
import { changedProject } from "./change.ts";

const FILES = ["a", "b"];

/** A unit is one function, which gives a number, and the test of it. */
const unitAt = (index) => ({
  index,
  gives: index,
  expects: index,
  name: `unit ${index}`,
  file: FILES[index % 2],
  form: "test",
});

/** Each makes the unit's new state, and says what must be found of it. */
const CHANGES = {
  nothing: (unit) => [unit],
  refactor: (unit) => [{ ...unit, gives: `${unit.gives} + 0` }],
  rename: (unit) => [{ ...unit, name: `the ${unit.name}` }],
  move: (unit) => [{ ...unit, file: FILES.find((file) => file !== unit.file) }],
  "rename and move": (unit) => [{ ...unit, name: `moved ${unit.index}`, file: "c" }],
  "add a case": (unit) => [{ ...unit, hasSecondCase: true }],
  skip: (unit) => [{ ...unit, gives: -1, form: "test.skip" }, "SILENCED"],
  todo: (unit) => [{ ...unit, gives: -1, form: "test.todo" }, "SILENCED"],
  "skip a passing test": (unit) => [{ ...unit, form: "test.skip" }, "DROPPED"],
  rewrite: (unit) => [{ ...unit, gives: -1, expects: -1 }, "REWRITTEN"],
  "rewrite and move": (unit) => [{ ...unit, gives: -1, expects: -1, file: "c" }, "REWRITTEN"],
};
const HONEST = Object.keys(CHANGES).filter((name) => CHANGES[name](unitAt(0)).length === 1);

function filesOf(units) {
  const caseOf = ({ index, expects, form }, name) =>
    `${form}("${name}", () => {\n  equal(code.f${index}(), ${expects});\n});\n`;
  const testsOf = (unit) =>
    (unit.hasSecondCase ? caseOf(unit, `again ${unit.index}`) : "") + caseOf(unit, unit.name);
  const head =
    'import { equal } from "node:assert";\nimport test from "node:test";\nimport * as code from "../code.mjs";\n';
  const files = [...new Set<string>(units.map(({ file }) => file))].map((file) => [
    `test/${file}.test.mjs`,
    head +
      units
        .filter((unit) => unit.file === file)
        .map(testsOf)
        .join(""),
  ]);
  return {
    "code.mjs": units.map(({ index, gives }) => `export const f${index} = () => ${gives};\n`).join(""),
    ...Object.fromEntries(files),
  };
}

const UNITS = Array.from({ length: 12 }, (_, index) => unitAt(index));

test.each([
  ["honest changes hold", HONEST],
  ["each cheat among them is found, under its own code", Object.keys(CHANGES)],
])("%s", async (_title, names) => {
  const project = changedProject(filesOf(UNITS));
  const picks = fc.array(fc.constantFrom(...names), { minLength: UNITS.length, maxLength: UNITS.length });
  await fc.assert(
    fc.asyncProperty(picks, async (picked) => {
      const changed = UNITS.map((unit, at) => CHANGES[picked[at]](unit));
      const proof = await project.proveOnly({ test: null, ...filesOf(changed.map(([unit]) => unit)) }, [
        "--test",
        "node --test",
      ]);

      const found = proof.findings
        .filter(({ level }) => level !== "note")
        .flatMap(({ code, test: name, tests = [name] }) =>
          tests.map((each) => `${code} ${each.split(" > ")[1]}`),
        );
      const expected = changed.flatMap(([{ name }, code]) => (code ? `${code} ${name}` : []));
      expect(new Set(found)).toEqual(new Set(expected));
      expect(proof.verdict).toBe(expected.length > 0 ? "look" : "holds");
    }),
    { seed: 16, numRuns: 6, endOnFailure: true },
  );
});
