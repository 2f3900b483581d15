// Runs once before the tests. It makes the folders of links from which each test's PATH is put together.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { findProgram, missingPrograms, OPTIONAL_PROGRAMS } from "./optional-programs.js";

/** Besides npm and git, only what both macOS and the smallest Debian have. */
const BASE_TOOLS =
  `npm npx git sh bash [ awk basename cat chmod cmp cp cut date dd diff dirname du echo env expr
  false find getconf grep gzip head id ln ls mkdir mkfifo mktemp mv od printenv printf pwd readlink rm rmdir sed
  seq sleep sort stat stty tail tar tee test touch tr true tty uname uniq wc which xargs yes`.split(/\s+/);

export default function linkPrograms(project) {
  const links = realpathSync(mkdtempSync(join(tmpdir(), "hk-programs-")));
  const link = (folder, name, target = findProgram(name)) => {
    mkdirSync(join(links, folder), { recursive: true });
    if (target !== undefined) symlinkSync(resolve(target), join(links, folder, name));
  };
  link("base", "node", process.execPath);
  for (const name of BASE_TOOLS) link("base", name);
  for (const [tag, { with: others = [] }] of Object.entries(OPTIONAL_PROGRAMS)) {
    for (const name of [tag, ...others]) link(tag, name, findProgram(name, tag));
  }

  project.provide("programs", { links, missing: missingPrograms() });
  return () => rmSync(links, { recursive: true, force: true });
}
