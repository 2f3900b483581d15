// Writes a runner's results as result lines, from inside its process.
import { existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { ResultLine } from "../../runners/result-lines.ts";
import type { SetUpFailure, TestResult } from "../../runners/runner.ts";

export interface Results {
  test(test: TestResult): void;
  failure(failure: SetUpFailure): void;
  end(): void;
}

// Tests may replace these with mocks.
const { stringify } = JSON;
const write = writeFileSync;

/** Each line is written at once, so that it outlives a process that is killed. */
export function startResults(folder: string, runner: string, file?: string): Results {
  // The names sort by time, so that the tests of a runner that is started twice keep their order.
  const name = `${String(process.hrtime.bigint()).padStart(20, "0")}-${process.pid}.results`;
  const descriptor = openSync(join(folder, name), "a");
  const add = (line: ResultLine): void => write(descriptor, `${stringify(line)}\n`);
  add({ start: runner, file });
  return {
    test: (test) => add({ test }),
    failure: (failure) => add({ failure }),
    end: () => add({ end: true }),
  };
}

/** Takes the hooks out of the environment, so that the programs which tests start run without them. */
export function hideHooks(): void {
  const { env } = process;
  const options = env.NODE_OPTIONS?.replace(env.HK_NODE_PRELOAD ?? "", "").trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  env.PATH &&= env.PATH.replace(`${join(__dirname, "bin")}${delimiter}`, "");
  delete env.HK_NODE_PRELOAD;
  delete env.HK_PROOF;
}

/** The absolute paths of the test files that this run needs. Nothing if it needs all. */
export function neededFiles(folder: string): string[] | undefined {
  const list = join(folder, "only.json");
  return existsSync(list) ? (JSON.parse(readFileSync(list, "utf8")) as string[]) : undefined;
}

export function fileFilter(folder: string): (file: string) => boolean {
  const needed = neededFiles(folder);
  const files = new Set(needed);
  return (file) => !needed || files.has(file);
}
