// The results that our hooks write from inside a runner: a file of JSON lines for each process.
//
// A hook acts only while HK_PROOF names the run's folder, and removes that variable, so that a runner which a test
// starts is not read. If `only.json` is there, it lists the test files that matter, and the others may be left out.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { lineSplitter } from "../../process/output.ts";
import { tryParse } from "../../text/try-parse.ts";
import { isRecord } from "../../verify/claims.ts";
import {
  type Collector,
  LARGEST_REPORT,
  type Runner,
  type SetUpFailure,
  type TestResult,
  UnreadableReport,
} from "./runner.ts";

/** Each file begins with `start`, and ends with `end` unless its runner died. `file` is the one file that it runs. */
export type ResultLine =
  | { start: string; dependsOn?: string[]; file?: string }
  | { test: TestResult }
  | { failure: SetUpFailure }
  | { end: true };

export const resultLines: Runner = {
  async read({ folder }, into) {
    const names = readdirSync(folder).filter((name) => name.endsWith(".results"));
    for (const name of names.toSorted()) await readFile(join(folder, name), into);
  },
};

async function readFile(file: string, into: Collector): Promise<void> {
  let [runner, testFile, hasEnded] = ["The runner", "", false];
  if (statSync(file).size > LARGEST_REPORT) {
    throw new UnreadableReport(`The runner's results are over the limit of ${LARGEST_REPORT / 2 ** 20} MiB.`);
  }
  const lines = lineSplitter((text) => {
    const parsed = tryParse(text);
    if (!isRecord(parsed)) throw new UnreadableReport(`The results of ${runner} are garbled.`);
    const line = parsed as ResultLine;
    if ("test" in line) into.test(line.test);
    else if ("failure" in line) into.failure(line.failure);
    else if ("start" in line) {
      [runner, testFile] = [line.start, line.file ?? ""];
      into.started(runner, line.dependsOn);
    } else hasEnded = true;
  });
  // A last line with no end was cut short, and is left out.
  for await (const text of createReadStream(file, "utf8")) lines.write(text as string);
  if (!hasEnded) {
    into.failure({ file: testFile, message: `${runner} ended before it had reported every test.` });
  }
}
