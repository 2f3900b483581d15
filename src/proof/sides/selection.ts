// The test files that a mixed run has to take. For the others, an earlier run has the answer.
import { basename } from "node:path";
import { Workspace } from "../../workspace/workspace.ts";
import type { Test, TestRun } from "../runs/test-run.ts";
import { readTexts } from "./read-texts.ts";
import type { Sides } from "./sides.ts";

const SHARES_A_PROCESS = /^(pytest|unittest|mocha|go)/;
/** A line at the top level that imports or declares something, or closes a declaration. */
const DECLARES =
  /^(\s|$|[#/*@)\]}'"`]|(import|from|def|async|class|const|let|var|function|type|package|export|describe|context|suite|it|test|if __name__)\b|func (?!init\(|TestMain\()|[\w, ]+(:.*)? = )/;

/** Whether a test file has gained a line that runs as it loads, or for the whole session. That can prop up any test. */
function newlyActsOnAll(old = "", text = ""): boolean {
  const known = new Set(old.split("\n"));
  return text
    .split("\n")
    .some((line) => !known.has(line) && (!DECLARES.test(line) || /scope=.(session|package)/.test(line)));
}

export function testFilesOf(...runs: TestRun[]): Set<string> {
  const files = new Set<string>();
  for (const { tests, obstacles } of runs) {
    for (const { file, inCode } of tests.values()) if (!inCode) files.add(file);
    for (const { file } of obstacles.values()) files.add(file);
  }
  files.delete("");
  return files;
}

/** Nothing if any test could be touched, as by a change to a fixture, a helper or the runner's settings. */
export async function filesThatMatter(
  workspace: Workspace,
  { testSide, before, after }: Sides,
  testFiles: ReadonlySet<string>,
  runners: readonly string[],
): Promise<string[] | undefined> {
  const ownerOf = (path: string): string => path.replace(/(?<=^|\/)__snapshots__\/(.*)\.snap$/, "$1");
  const changed = testSide.map(({ path }) => ownerOf(path));
  if (!changed.every((path) => testFiles.has(path) && !path.endsWith(".rs"))) return undefined;

  // One test file may import another.
  const names = changed.map((path) => basename(path).replace(/\.\w+$/, ""));
  const others =
    changed.length > 0 ? await readTexts(workspace, after, [...testFiles]) : new Map<string, string>();
  if (runners.some((runner) => SHARES_A_PROCESS.test(runner))) {
    const oldTexts = await readTexts(workspace, before, changed);
    if (changed.some((path) => newlyActsOnAll(oldTexts.get(path), others.get(path)))) return undefined;
  }
  const importers = [...others].filter(([, text]) => names.some((name) => mentions(text, name)));
  return [...new Set([...changed, ...importers.map(([path]) => path)])];
}

/** As a module is named: `./name"`, `./name.js`, `.name import`, or `import name`. */
function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at !== -1; at = text.indexOf(name, at + 1)) {
    const line = text.slice(text.lastIndexOf("\n", at) + 1, at);
    const isWord = !/[\w:]$/.test(line) && !/\w/.test(text.charAt(at + name.length));
    if (isWord && /(\.\/([\w.-]+\/)*|^\s*(from|import) [\w. ,]*)$/.test(line.slice(-200))) return true;
  }
  return false;
}

/** A run of some files, filled in from one that had the same code and the same other files. */
export function filledIn(run: TestRun, only: readonly string[], rest: TestRun): TestRun {
  const taken = new Set([...only, ...testFilesOf(run)]);
  const othersIn = <Item extends Pick<Test, "file">>(items: Map<string, Item>): [string, Item][] =>
    [...items].filter(([, { file }]) => file !== "" && !taken.has(file));
  return {
    ...run,
    tests: new Map([...othersIn(rest.tests), ...run.tests]),
    obstacles: new Map([...othersIn(rest.obstacles), ...run.obstacles]),
  };
}
