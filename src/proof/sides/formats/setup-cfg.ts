// setup.cfg: the sections of the runners and of coverage.
import { type Block, mixLines } from "./blocks.ts";
import type { Splitter } from "./splitter.ts";

const TEST_SECTION = /^(tool:pytest|pytest|coverage:.*|tox:.*|testenv(:.*)?|nosetests|unittest|test)$/;

export const setupCfg: Splitter = {
  matches: (path) => /(^|\/)setup\.cfg$/.test(path),
  mix: (code, tests) => mixLines(code, tests, sectionsOf),
};

function sectionsOf(text: string): Block[] {
  return text.split(/^(?=\[)/m).map((section) => {
    const name = /^\[([^\]\n]*)\]/.exec(section)?.[1] ?? "";
    return { name, side: TEST_SECTION.test(name) ? "test" : "code", text: section };
  });
}
