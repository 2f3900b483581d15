// How a Python project is tested, going by its files.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readText } from "./files.mjs";

const MARKS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "Pipfile", "uv.lock", "poetry.lock"];
const PYTEST_FILES = ["pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py"];
const TEST_FOLDERS = ["tests", "test"];
const isTestFile = (path) => /^(test.*|.*_test|conftest)\.py$/.test(basename(path));

/** `installed` is the folder that has the project's ignored files, such as its virtual environment. */
export function pythonTestCommand(root, installed) {
  const has = (path) => existsSync(join(root, path));
  const top = readdirSync(root);
  const below = TEST_FOLDERS.filter((name) => top.includes(name) && statSync(join(root, name)).isDirectory());
  const tests = [
    ...top,
    ...below.flatMap((name) =>
      readdirSync(join(root, name), { recursive: true }).map((path) => join(name, path)),
    ),
  ].filter(isTestFile);
  if (tests.length === 0 && ![...MARKS, ...PYTEST_FILES, "manage.py"].some(has)) return undefined;

  const settings = [...MARKS, ...top.filter((name) => /requirements.*\.txt$/.test(name))];
  const namesPytest =
    PYTEST_FILES.some(has) || settings.some((file) => /\bpytest\b/.test(readText(join(root, file)) ?? ""));
  const other = namesPytest
    ? undefined
    : has("manage.py")
      ? "manage.py test"
      : unittestArguments(root, tests);

  const manager = ["uv", "poetry"].find((name) => has(`${name}.lock`));
  if (manager) return `${manager} run ${other ? `python ${other}` : "pytest"}`;
  const venv = [".venv", "venv"].find((name) => existsSync(join(installed, name, "bin/python")));
  return `${venv ? `${venv}/bin/python` : "python3"} ${other ?? "-m pytest"}`;
}

/** Nothing unless unittest would find every test. */
function unittestArguments(root, tests) {
  const isForUnittest = (path) => {
    const text = readText(join(root, path)) ?? "";
    return (
      basename(path).startsWith("test") && !/\bpytest\b|^(async )?def test|^class Test\w*(\(\))?:/m.test(text)
    );
  };
  const usesUnittest = (path) => /\bunittest\b/.test(readText(join(root, path)) ?? "");
  if (!tests.every(isForUnittest) || !tests.some(usesUnittest)) return undefined;

  // Discovery enters only packages.
  const isReached = (folder, start) =>
    folder === start ||
    (folder !== "." && existsSync(join(root, folder, "__init__.py")) && isReached(dirname(folder), start));
  const start = [".", ...TEST_FOLDERS].find((it) => tests.every((path) => isReached(dirname(path), it)));
  return start && (start === "." ? "-m unittest" : `-m unittest discover -s ${start}`);
}
