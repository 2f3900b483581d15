// Runs a project's tests once in a copy, as every proof will, so that a newcomer learns at once if that works.
import type { TestRunSummary, TestTerms } from "../../journal/events/proof.ts";
import { stateFolder } from "../../paths/project.ts";
import { projectCommand } from "../../proof/project-commands.ts";
import { checkRunnable, runBaseline } from "../../proof/runs/four-runs.ts";
import { failuresOf, isClean, tally } from "../../proof/runs/test-run.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { whyUnconfined } from "../config/sandbox.ts";
import { testBedWithoutRun } from "../run/test-bed.ts";

/** Someone is waiting for `init` to end. */
export const TRIAL_LIMIT_MS = 2 * 60_000;

export type Trial =
  | { result: "slow" }
  | { result: "unrunnable"; message: string }
  | ({ result: "pass"; perTest: boolean } & Tally)
  | ({ result: "fail"; failing: string[]; output: string; hindrance: string | undefined } & Tally);

type Tally = Pick<TestRunSummary, "passed" | "failed" | "skipped">;

export interface TestPlan {
  run: TestTerms["run"];
  unconfined: string | undefined;
  try(signal: AbortSignal): Promise<Trial>;
}

/** Nothing if no test command is configured or found. */
export async function planTrial(root: string): Promise<TestPlan | undefined> {
  const config = loadConfig(root);
  const run = config.tests.run ?? (await projectCommand("test", root));
  if (run === undefined) return undefined;
  return {
    run,
    unconfined: await whyUnconfined(config.sandbox),
    try: (signal) => tryTests(root, config, { ...config.tests, run }, signal),
  };
}

async function tryTests(root: string, config: Config, terms: TestTerms, stop: AbortSignal): Promise<Trial> {
  const workspace = await Workspace.open({ root, home: stateFolder() });
  const limit = AbortSignal.timeout(TRIAL_LIMIT_MS);
  try {
    const [tree] = await Promise.all([workspace.snapshot(), learnSecrets(root)]);
    const bed = testBedWithoutRun(workspace, config, tree);
    const request = { before: tree, onDisk: tree, terms, signal: AbortSignal.any([stop, limit]) };
    const { run, hindrance } = await runBaseline(bed, request).finally(() => bed.close());
    checkRunnable(terms, run);
    if (run.timedOut) return { result: "slow" };
    if (isClean(run)) return { result: "pass", perTest: run.perTest, ...tally(run) };
    const failing = run.perTest ? failuresOf(run).flatMap(({ id }) => maskByLine(id) || []) : [];
    return { result: "fail", failing, output: maskByLine(run.output), hindrance, ...tally(run) };
  } catch (error) {
    if (limit.aborted) return { result: "slow" };
    if (error instanceof CopyError && !stop.aborted) return { result: "unrunnable", message: error.message };
    throw error;
  } finally {
    workspace.close();
  }
}
