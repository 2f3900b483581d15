import { describe, expect, test } from "vitest";
import { changedProject } from "../change.ts";
import { findingsByTest } from "./findings.ts";

/** The command writes `result.txt` as its report, so a change to that file is a change of results. */
const COPY = ["--test", "cat result.txt > report.out", "--report", "*.out"];
const project = (result, files = {}) => changedProject({ "result.txt": result, ...files });
const failing = (text, rest = {}) => ({ code: "BROKEN", message: expect.stringContaining(text), ...rest });

const XML = '<testsuite><testcase name="a"/><testcase name="b"/></testsuite>';
const TAP = "1..2\nok 1 a\nok 2 b\n";

test("reads the dialects of JUnit XML", async () => {
  const sources = { "tests/test_tax.py": "", "src/test/java/shop/CartTest.java": "", "spec/a_spec.rb": "" };
  const result = `\uFEFF<?xml version="1.0"?>\r\n<testsuites>
    <testsuite name="outer"><testsuite name="inner" file="./spec/a_spec.rb">
      <testcase name="é &amp; b" line="7"><failure message="&#27;[31mwanted 3"><![CDATA[at <here>]]></failure></testcase>
    </testsuite></testsuite>
    <testsuite name="pytest">
      <testcase classname="tests.test_tax.Rates" name="test_up"><error>no fixture</error></testcase>
      <testcase classname="tests.test_tax" name="test_soon"><skipped type="pytest.xfail"/></testcase>
      <testcase classname="tests.test_tax" name="test_off" status="notrun"/>
    </testsuite>
    <testsuite name="shop.CartTest">
      <testcase classname="shop.CartTest" name="retried"><flakyFailure message="once"/></testcase>
      <testcase classname="shop.CartTest" name=""><error message="no database"/></testcase>
    </testsuite></testsuites>`;
  const proof = await project(XML, sources).proveOnly({ "result.txt": result }, COPY);

  expect(proof.tests).toEqual({ passed: 1, failed: 3, skipped: 2, perTest: true });
  expect(findingsByTest(proof)).toMatchObject({
    "spec/a_spec.rb > outer > inner > é & b": failing("wanted 3", { line: 7 }),
    "tests/test_tax.py > pytest > tests.test_tax.Rates > test_up": failing("no fixture"),
    "src/test/java/shop/CartTest.java > shop.CartTest": failing("no database"),
  });
});

test("reads TAP with subtests, directives, diagnostics and a bail-out", async () => {
  const result = `TAP version 14
# Subtest: test/cart.js
    # Subtest: totals
        ok 1 - adds\u2028up
        not ok 2 - rounds
          ---
          expected: 3
          actual: 2
          ...
        1..2
    not ok 1 - totals
    ok 2 - later # SKIP no network
    not ok 3 - soon # TODO
    1..3
not ok 1 - test/cart.js
    ok 1 - inside
      ---
      output: |
        not ok 9 - only text
      ...
    1..1
not ok 2 - teardown
Bail out! no database
`.replaceAll("\n", " \r\n");
  const proof = await project(TAP, { "test/cart.js": "" }).proveOnly({ "result.txt": result }, COPY);

  expect(proof.tests).toEqual({ passed: 2, failed: 3, skipped: 2, perTest: true });
  expect(findingsByTest(proof)).toMatchObject({
    "test/cart.js > totals > rounds": failing("expected 3, got 2", { file: "test/cart.js" }),
    teardown: { code: "BROKEN" },
  });
  expect(proof.findings).toContainEqual(expect.objectContaining(failing("no database")));
});

test("names tape's assertions after their test", async () => {
  const tape = (last) => `TAP version 13\n# adds\nok 1 equal\n# rounds\n${last} 2 equal\n\n1..2\n# tests 2\n`;
  const proof = await project(tape("ok")).proveOnly(
    { "result.txt": tape("\u001b[31mnot ok\u001b[0m") },
    COPY,
  );
  expect(Object.keys(findingsByTest(proof))).toEqual(["rounds > equal"]);
});

describe("a report that cannot be trusted never holds", () => {
  async function expectRefusal(proving, cause) {
    const { verdict, findings } = await proving;
    expect(verdict).toBe("fails");
    expect(findings).toMatchObject([{ code: "NOTHING_RAN", message: expect.stringMatching(cause) }]);
  }

  test.each([
    ["unclosed XML", XML.replace("</testsuite>", ""), "cut short"],
    ["garbled XML", XML.replace('"b"/>', '"b">'), "not well-formed"],
    ["other XML", "<html/>", "not JUnit"],
    ["XML that hides a failure", XML.replace("<testsuite>", '<testsuite failures="1">'), "counts failures"],
    ["TAP with no plan", "ok 1 a\nok 2 b\n", "no plan"],
    ["TAP with too few points", "1..3\nok 1 a\nok 2 b\n", "cut short"],
    ["TAP that goes on after its plan", "ok 1 a\nok 2 b\n1..2\nnot ok 1 c\n", "out of place"],
    ["prose", "All good.\n", "neither"],
    ["nothing", "", "empty"],
  ])("%s", (_, result, cause) =>
    expectRefusal(project(TAP).proveOnly({ "result.txt": result }, COPY), `report.out .*${cause}`),
  );

  test.each([
    ["missing", "true", {}],
    ["stale", "true", { "report.out": XML }],
    ["stale", "cp result.txt report.out && touch -t 202001010000 report.out", {}],
    ["limit", "dd if=/dev/null of=report.out bs=1048576 seek=257", { ".gitignore": "*.out" }],
  ])("%s after `%s`", (cause, command, files) =>
    expectRefusal(
      project(XML, files).proveOnly({ "README.md": "" }, ["--test", command, "--report", "report.out"]),
      `report.out .*${cause}`,
    ),
  );
});
