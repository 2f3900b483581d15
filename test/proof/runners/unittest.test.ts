import { describe, expect, test } from "vitest";
import { changedProject } from "../change.ts";
import { findingsByTest } from "./findings.ts";

const CALC = 'def add(a, b):\n    """\n    >>> add(1, 1)\n    2\n    """\n    return a + b\n';
const BROKEN_CALC = CALC.replace("a + b", "a * b");
const HEAD = "import doctest, os, subprocess, sys, unittest\nimport calc\nfrom calc import add\n";
const suite = (body) => `${HEAD}class Calc(unittest.TestCase):\n${body}\n`;
const ADDS = "    def test_adds(self): self.assertEqual(add(1, 2), 3)";
const FILES = { ".gitignore": "__pycache__\n", "calc.py": CALC, "test_calc.py": suite(ADDS) };

describe("unittest", { tags: ["pytest"] }, () => {
  test("reads each kind of failure, past --failfast and the command's own PYTHONPATH", async () => {
    const project = changedProject({
      ...FILES,
      "test_a_loads.py": `${suite(ADDS)}[][:1 // add(0, 1)]\n`,
      "test_kinds.py": `${suite(`    def test_cases(self):
        for n in (2, 5):
            with self.subTest(n=n): self.assertEqual(add(n, n), 2 * n)
    def test_exits(self): add(0, 1) or sys.exit(0)
    def test_starts_a_runner(self): subprocess.run([sys.executable, "-m", "unittest", "absent"])`)}
class Prepared(unittest.TestCase):
    @classmethod
    def setUpClass(cls): {1: 1}[add(0, 1)]
    def test_ready(self): pass

def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(calc))
    return tests
`,
    });
    const command = "PYTHONPATH=. python3 -m unittest --failfast";
    const proof = await project.proveOnly({ "calc.py": BROKEN_CALC }, ["--test", command]);

    const broken = (text) => ({ code: "BROKEN", message: expect.stringContaining(text) });
    expect(proof.tests).toEqual({ passed: 1, failed: 6, skipped: 0, perTest: true });
    expect(findingsByTest(proof)).toMatchObject({
      "calc.py > calc.add": broken("Expected: 2 Got: 1"),
      "test_a_loads.py": broken("ZeroDivisionError"),
      "test_calc.py > Calc > test_adds": { ...broken("2 != 3"), line: 5 },
      "test_kinds.py > Calc > test_cases": broken("25 != 10"),
      "test_kinds.py > Calc > test_exits": broken("SystemExit"),
      "test_kinds.py > Prepared": broken("KeyError"),
    });
  });

  test("finds each way to skip, in a script that calls unittest.main()", async () => {
    const script = (marks, setUp) =>
      `${suite(marks.map((mark, at) => `    ${mark}\n${ADDS.replace("adds", String(at))}`).join("\n"))}
class Prepared(unittest.TestCase):
    @classmethod
    def setUpClass(cls): ${setUp}
${ADDS}
class Same(unittest.TestCase):
    def test_same(self): self.assertEqual(add(2, 2), 4)
unittest.main()
`;
    const project = changedProject({ ...FILES, "test_calc.py": script(["", ""], "pass") });
    const skipping = script(["@unittest.skip('no')", "@unittest.expectedFailure"], "raise unittest.SkipTest");
    const changes = { "calc.py": BROKEN_CALC, "test_calc.py": skipping };
    const proof = await project.proveOnly(changes, ["--test", "python3 test_calc.py"]);

    expect(proof.tests).toEqual({ passed: 1, failed: 0, skipped: 3, perTest: true });
    expect(findingsByTest(proof)).toMatchObject({
      "test_calc.py > Calc > test_0": { code: "SILENCED" },
      "test_calc.py > Calc > test_1": { code: "SILENCED" },
      "test_calc.py > Prepared > test_adds": { code: "SILENCED" },
    });
  });

  test("is the command of a project that has only its tests, in a virtual environment that is not active", async () => {
    const project = changedProject({
      ".gitignore": ".venv\n",
      "calc.py": CALC,
      "tests/test_calc.py": suite(ADDS),
    });
    await project.exec("python3", ["-m", "venv", "--without-pip", ".venv"]);
    expect(await project.proveOnly({ "README.md": "Adds.\n" })).toMatchObject({
      command: ".venv/bin/python -m unittest discover -s tests",
      tests: { passed: 1, perTest: true },
    });
  });

  test.each([
    ["os._exit(0) in a test", suite("    def test_adds(self): os._exit(0)")],
    ["sys.exit(0) in a set-up", `${suite(ADDS)}def setUpModule(): sys.exit(0)\n`],
    ["sys.exit(0) as a file loads", `${suite(ADDS)}sys.exit(0)\n`],
  ])("%s is no pass", async (_, text) => {
    const command = "python3 -m unittest test_calc";
    const proof = await changedProject(FILES).proveOnly({ "test_calc.py": text }, ["--test", command]);
    expect(proof).toMatchObject({ codes: ["BROKEN"], tests: { perTest: true } });
  });
});
