// pytest and unittest. Python loads our `sitecustomize` from PYTHONPATH, and that joins whichever of them is imported.
import { cpSync, existsSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { namesBelow } from "../../workspace/copies/mirror.ts";
import { hookPath } from "./hooks-folder.ts";
import type { Runner, RunSite } from "./runner.ts";
import { linkStandIns } from "./stand-ins.ts";

const PROGRAMS = [
  ..."python python3 pypy3 pytest pytest-3 py.test coverage python3-coverage uv poetry pdm pipenv hatch tox nox".split(
    " ",
  ),
  ...Array.from({ length: 14 }, (_, at) => `python3.${at + 7}`),
];

/** Python runs this line of a `.pth` file as it starts, before it looks for a `sitecustomize`. */
const JOINS =
  'import os, sys; hooks = os.environ.get("HK_PROOF"); hooks and sys.path.insert(0, os.path.join(hooks, "python"))\n';

/** `PYTHONPATH=src .venv/bin/pytest` gets past both the variable and the stand-ins, but not past its own environment. */
function pathFiles({ root, inCopy }: RunSite): string[] {
  const environments = inCopy
    ? namesBelow(root, ".").filter((name) => existsSync(join(root, name, "pyvenv.cfg")))
    : [];
  return environments
    .flatMap((name) =>
      namesBelow(root, `${name}/lib`).map((version) => join(root, name, "lib", version, "site-packages")),
    )
    .filter((folder) => existsSync(folder) && realpathSync(folder) === folder)
    .map((folder) => join(folder, "hk_proof.pth"));
}

export const python: Runner = {
  variables(site) {
    // A copy, since Python writes bytecode beside what it imports.
    const hooks = join(site.folder, "python");
    cpSync(hookPath("python"), hooks, { recursive: true });
    linkStandIns(site, "python-stand-in", PROGRAMS);
    for (const file of pathFiles(site)) writeFileSync(file, JOINS);
    return { PYTHONPATH: [hooks, site.env.PYTHONPATH].filter(Boolean).join(delimiter) };
  },
  cleanUp: (site) => pathFiles(site).forEach((file) => rmSync(file, { force: true })),
};
