import { cargoTest } from "./cargo-test.ts";
import { goTest } from "./go-test.ts";
import { node } from "./node.ts";
import { python } from "./python.ts";
import { resultLines } from "./result-lines.ts";
import type { Runner } from "./runner.ts";

/** Every one is made ready for every run, since a command may start any of them, or several. */
export const RUNNERS: readonly Runner[] = [resultLines, node, python, goTest, cargoTest];
