import { cargoTest } from "./cargo-test.ts";
import { goTest } from "./go-test.ts";
import { gradle } from "./gradle.ts";
import { maven } from "./maven.ts";
import { node } from "./node.ts";
import { python } from "./python.ts";
import { report } from "./report.ts";
import { resultLines } from "./result-lines.ts";
import type { Runner } from "./runner.ts";

/** Every one is made ready for every run, since a command may start any of them, or several. */
export const RUNNERS: readonly Runner[] = [
  resultLines,
  node,
  python,
  goTest,
  cargoTest,
  maven,
  gradle,
  report,
];
