// pyproject.toml: the settings of the runners and of coverage.
import { differing, isSameWithout, setAt, valueAt } from "./data.ts";
import type { Splitter } from "./splitter.ts";
import { readToml, writeToml } from "./toml.ts";

const TOOLS = /^(pytest.*|coverage|tox|nox|nose2?|unittest)$/;
const TASKS = ["hatch.envs.test", "hatch.envs.hatch-test", "pdm.scripts.test", "poe.tasks.test"];

export const pyproject: Splitter = {
  matches: (path) => /(^|\/)pyproject\.toml$/.test(path),
  mix(code, tests) {
    const [ours, theirs] = [readToml(code), readToml(tests)];
    if (!ours || !theirs) return undefined;
    const tools = Object.keys({ ...(ours.tool as object), ...(theirs.tool as object) });
    const paths = differing(ours, theirs, [
      ...tools.filter((name) => TOOLS.test(name)).map((name) => ["tool", name]),
      ...TASKS.map((task) => ["tool", ...task.split(".")]),
    ]);
    if (paths.length === 0) return code;
    if (isSameWithout(ours, theirs, paths)) return tests;
    for (const path of paths) setAt(ours, path, valueAt(theirs, path));
    return writeToml(ours);
  },
};
