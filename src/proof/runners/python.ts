// pytest and unittest. Python loads our `sitecustomize` from PYTHONPATH, and that joins whichever of them is imported.
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { hookPath } from "./hooks-folder.ts";
import type { Runner } from "./runner.ts";
import { linkStandIns } from "./stand-ins.ts";

const PROGRAMS = [
  ..."python python3 pypy3 pytest pytest-3 py.test coverage python3-coverage uv poetry pdm pipenv hatch tox nox".split(
    " ",
  ),
  ...Array.from({ length: 14 }, (_, at) => `python3.${at + 7}`),
];

export const python: Runner = {
  variables(site) {
    // A copy, since Python writes bytecode beside what it imports.
    const hooks = join(site.folder, "python");
    cpSync(hookPath("python"), hooks, { recursive: true });
    linkStandIns(site, "python-stand-in", PROGRAMS);
    return { PYTHONPATH: [hooks, site.env.PYTHONPATH].filter(Boolean).join(delimiter) };
  },
};
