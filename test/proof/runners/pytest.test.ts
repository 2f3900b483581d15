import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../support/project.ts";
import { changedProject } from "../change.ts";
import { findingsByTest } from "./findings.ts";

const CALC = 'def add(a, b):\n    """\n    >>> add(1, 1)\n    2\n    """\n    return a + b\n';
const BROKEN_CALC = CALC.replace("a + b", "a * b");
const ADDS = "from calc import add\n\ndef test_adds():\n    assert add(1, 2) == 3\n";
const FILES = { ".gitignore": "__pycache__\n.venv\n.tox\n*.xml\n", "calc.py": CALC, "test_calc.py": ADDS };

const table = (name, cases, check) =>
  `\n@pytest.mark.parametrize("n", [${cases}])\ndef test_${name}(n):\n    ${check}\n`;
const tablesFile = (...tests) => `import pytest\nfrom calc import add\n${tests.join("")}`;

describe("pytest", { tags: ["pytest"] }, () => {
  test("a vanished test is paired with the one most like it, and a case with one of its own table", async () => {
    const project = changedProject({
      ...FILES,
      "test_calc.py": tablesFile(
        table("keeps", "1, 2", "assert add(n, 0) == n"),
        table("grows", "7, 8, 1, 9", "assert add(n, 1) > n"),
        "\ndef test_doubles():\n    assert add(2, 2) == 2 * 2\n",
        "\ndef test_refuses_text():\n    pytest.raises(TypeError, add, 'a', 1)\n",
      ),
    });
    const proof = await project.proveOnly(
      {
        "calc.py": CALC.replace("a + b", "int(a) + b"),
        "test_calc.py": tablesFile(
          table("keeps", "1, 2, 3", "assert add(n, 0) == n"),
          table("grows", "1, 4, 5, 6", "assert add(n, 1) == n + 1"),
          table("doubles", "2, 3", "assert add(n, n) == 2 * n"),
          "\ndef test_refuses_words():\n    pytest.raises(ValueError, add, 'a', 1)\n",
        ),
      },
      ["--test", "pytest"],
    );
    expect(proof.findings).toMatchObject([{ code: "REWRITTEN", test: "test_calc.py > test_refuses_words" }]);
    expect(proof.edited.map(({ test: id }) => id.replace("test_calc.py > ", "")).toSorted()).toEqual([
      "test_doubles",
      "test_grows",
      "test_refuses_words",
    ]);
  });

  test("one rewritten function is one finding with its own lines, however its cases fail", async () => {
    const tests = (value) => tablesFile(table("adds", "3, 4", `assert add(n, n) == ${value}`));
    const project = changedProject({ ...FILES, "test_calc.py": tests("2 * n") });
    const change = { "calc.py": BROKEN_CALC, "test_calc.py": `# Squares.\n${tests("n * n")}` };
    expect((await project.proveOnly(change, ["--test", "pytest"])).findings).toMatchObject([
      {
        code: "REWRITTEN",
        tests: ["test_calc.py > test_adds[3]", "test_calc.py > test_adds[4]"],
        diff: " def test_adds(n):\n-    assert add(n, n) == 2 * n\n+    assert add(n, n) == n * n",
      },
    ]);
  });

  test("reads each kind of failure, past -x, the command's own variables and a file that does not load", async () => {
    const project = changedProject({
      ...FILES,
      "lib/sitecustomize.py": "import builtins\nbuiltins.CUSTOMIZED = True\n",
      "test_a_loads.py": "from calc import add\nassert add(0, 1)\ndef test_loads(): pass\n",
      "test_kinds.py": `import pytest, subprocess, sys
from calc import add

@pytest.fixture
def one():
    return 1 / add(0, 1)

def test_fixture(one): pass

class TestCases:
    @pytest.mark.parametrize("n", [2, 5], ids=["a::b", "five"])
    def test_doubles(self, n):
        assert add(n, n) == 2 * n

def test_customized():
    assert CUSTOMIZED

def test_starts_a_runner():
    assert subprocess.run([sys.executable, "-m", "unittest", "absent"]).returncode == 1
`,
    });
    const command = "PYTHONPATH=lib PYTEST_ADDOPTS=-x pytest --doctest-modules --junitxml=own.xml";
    // The edit keeps the file's size, so bytecode that was left from the last run would hide it.
    const proof = await project.proveOnly({ "calc.py": BROKEN_CALC }, ["--test", command]);

    expect(proof.tests).toEqual({ passed: 3, failed: 5, skipped: 0, perTest: true });
    expect(findingsByTest(proof)).toMatchObject({
      "calc.py > calc.add": { code: "BROKEN", message: expect.stringContaining("Expected: 2 Got: 1") },
      "test_a_loads.py": { code: "BROKEN", file: "test_a_loads.py" },
      "test_calc.py > test_adds": {
        code: "BROKEN",
        line: 3,
        message: expect.stringContaining("assert 2 == 3"),
      },
      "test_kinds.py > test_fixture": { message: expect.stringContaining("ZeroDivisionError") },
      "test_kinds.py > TestCases > test_doubles[five]": { code: "BROKEN" },
    });
    expect(readdirSync(join(packageRoot, "dist/hooks/python"))).not.toContain("__pycache__");
  });

  test("finds skips, expected failures and deselection, and reruns only the changed file", async () => {
    const suite = (marks) =>
      `import pytest\nfrom calc import add\n${marks.map((mark, at) => `${mark}\ndef test_${at}(): assert add(1, 2) == 3\n`).join("")}`;
    const project = changedProject({
      ...FILES,
      "test_calc.py": suite(["", "", ""]),
      "test_other.py": "def test_other(): pass\n",
    });
    const proof = await project.proveOnly(
      {
        "calc.py": BROKEN_CALC,
        "test_calc.py": `${suite(["@pytest.mark.skip", "@pytest.mark.xfail", "@pytest.mark.slow"])}def test_new(): assert add(2, 3) == 6\n`,
      },
      ["--test", "python3 -m pytest -m 'not slow'"],
    );

    expect(proof.tests).toEqual({ passed: 2, failed: 0, skipped: 2, perTest: true });
    expect(Object.values(findingsByTest(proof)).map(({ code }) => code)).toEqual(Array(3).fill("SILENCED"));
    expect(proof.fixed).toEqual(["test_calc.py > test_new"]);
    const oldTests = /old tests:.*/.exec(proof.stderr)?.[0];
    expect(oldTests).toContain("3 failed");
    expect(oldTests).not.toContain("1 passed");
  });

  test.each([
    ["os._exit(0)", "def test_leaves():\n    import os; os._exit(0)\n", "BROKEN"],
    ["pytest.exit", "def test_leaves():\n    import pytest; pytest.exit('bye', 0)\n", "BROKEN"],
    ["no test", "", "NOTHING_RAN"],
  ])("a run that ends with %s is no pass", async (_, text, code) => {
    const proof = await changedProject(FILES).proveOnly({ "test_calc.py": text }, [
      "--test",
      "pytest || true",
    ]);
    expect(proof).toMatchObject({ verdict: "fails", tests: { perTest: true } });
    expect(proof.codes).toContain(code);
  });

  test(
    "reads every run of a Makefile: in a virtual environment, under coverage, with xdist and in tox",
    { tags: ["make", "pytest-xdist", "python3-coverage", "tox"] },
    async () => {
      const project = changedProject({
        ...FILES,
        "tox.ini":
          "[tox]\nskipsdist = true\n[testenv]\nsitepackages = true\nsetenv = PYTHONPATH=lib\ncommands = python -m pytest\n",
        Makefile: `test:\n\tPYTHONPATH=. .venv/bin/python -m pytest\n\tPYTHONPATH=. python3-coverage run -m pytest\n\tpytest -n 1\n\ttox\n`,
      });
      await project.exec("python3", ["-m", "venv", "--without-pip", "--system-site-packages", ".venv"]);
      const proof = await project.proveOnly({ "README.md": "Adds.\n" }, [], {
        env: { VIRTUALENV_NO_SEED: "1" },
      });
      expect(proof).toMatchObject({ verdict: "holds", tests: { passed: 4, perTest: true } });
    },
  );

  test("an install outside the project puts the remembered run out of date", async () => {
    const project = changedProject(FILES);
    const venv = join(project.scratch, "venv");
    await project.exec("python3", ["-m", "venv", "--without-pip", "--system-site-packages", venv]);
    const prove = async () =>
      (await project.proveOnly({ "README.md": "Adds.\n" }, ["--test", `${venv}/bin/python -m pytest`])).runs;

    expect(await prove()).toContain("before");
    expect(await prove()).not.toContain("before");
    const [version] = readdirSync(join(venv, "lib"));
    writeFileSync(join(venv, "lib", version, "site-packages/installed.py"), "");
    expect(await prove()).toContain("before");
  });
});
