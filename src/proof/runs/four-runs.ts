// Makes the runs of a proof, in order: before, after, and the two mixes.
import type { TestTerms } from "../../journal/events/proof.ts";
import { formatCommand } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { withoutNewlyNamed } from "../findings/ignored-needs.ts";
import { filesThatMatter, testFilesOf } from "../sides/selection.ts";
import { type Sides, sidesOf, type Trees } from "../sides/sides.ts";
import { type Baseline, baselineOf, withSettingsIfNeeded } from "./baseline.ts";
import { type IgnoredEntry, ignoredEntries } from "./ignored-files.ts";
import { confirmAfter, type Confirmed, isOutOfDate, type Run, runNewTests, runOldTests } from "./mixes.ts";
import { RunMemory } from "./remembered.ts";
import { type Provisions, TestBed } from "./test-bed.ts";
import type { TestRun } from "./test-run.ts";

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
/** With no timeout given, a run that takes this many times as long as the baseline, and minutes, has hung. */
const HANG = { times: 10, leastMs: 5 * 60_000 };

export interface BaselineRequest {
  before: Snapshot;
  /** A snapshot of the folder that lends the packages, as it is now. */
  onDisk: Snapshot;
  terms: TestTerms;
  signal: AbortSignal;
}

export interface ProofRequest extends BaselineRequest, Trees {
  /** The change is a reproduction, so a test that fails is no finding. */
  expectsFailure?: boolean | undefined;
  /** Nor, then, is one that cannot load. */
  missingCode?: boolean | undefined;
  /** A run on `after` that was made with no ignored files but the packages. It spares one here. */
  ranAlready?: TestRun | undefined;
}

export interface Runs {
  before: TestRun;
  after: Confirmed;
  oldTests: Confirmed;
  newTests: TestRun;
}

export interface MadeRuns {
  runs: Runs;
  sides: Sides;
  /** Why the old files cannot be tested in a copy, if they cannot. */
  hindrance: string | undefined;
  /** The ignored files that the new files ran without. */
  withheld: IgnoredEntry[];
  /** Keeps the run on the new files, as the baseline of a change that starts from them. */
  remember(): void;
}

type OpenBaseline = Baseline & { memory: RunMemory; ignored: IgnoredEntry[] };

const couldNotStart = ({ exitCode, perTest }: TestRun): boolean =>
  !perTest && (exitCode === 126 || exitCode === 127);

/** Throws a `CopyError` if this run's command could not be started. */
export function checkRunnable(terms: TestTerms, run: TestRun): void {
  if (!couldNotStart(run)) return;
  const said = oneLine(run.output.split("\n").at(-1) ?? "", 200);
  throw new CopyError(
    `The test command \`${formatCommand(terms.run)}\` ${run.ending}: ${said}. Install the project's packages, or name another command.`,
  );
}

/** The run on the old files. It is remembered, so the proof does not make it again. */
export async function runBaseline(
  bed: TestBed,
  { before, onDisk, terms, signal }: BaselineRequest,
): Promise<OpenBaseline> {
  const ignored = ignoredEntries(bed.origin, onDisk);
  const command = { ...terms, timeoutMs: terms.timeoutMs ?? DEFAULT_TIMEOUT_MS };
  const memory = await RunMemory.open(bed, command, ignored);
  return { ...(await baselineOf(bed, memory, { tree: before, command, ignored, signal })), memory, ignored };
}

/** `addedText` is the lines that the change adds. */
export async function makeRuns(bed: TestBed, request: ProofRequest, addedText: string): Promise<MadeRuns> {
  const { terms, expectsFailure } = request;
  const baseline = await runBaseline(bed, request);
  const { run: before, hindrance, memory, ignored } = baseline;
  const { first, provisions, run, lent } = await runAfter(bed, request, baseline, addedText);
  if (couldNotStart(before)) checkRunnable(terms, first);

  const after = expectsFailure ? { ...first, flaky: [] } : await confirmAfter(run, request, first, before);
  if (baseline.wasRemembered && !expectsFailure && (await isOutOfDate(run, request, before, after))) {
    memory.forget(request.before);
    return makeRuns(bed, request, addedText);
  }

  const testFiles = testFilesOf(before, after);
  const sides = await sidesOf(bed.origin, request, terms, testFiles);
  const matter = await filesThatMatter(bed.origin, sides, testFiles, after.runners);
  // With no test run on the new files, there is nothing to compare the mixes with.
  const isStuck = after.failsOutside && (after.timedOut || after.tests.size === 0);
  const oldTests = isStuck ? after : await runOldTests(run, sides, { before, after }, matter);
  const newTests =
    isStuck || expectsFailure ? after : await runNewTests(run, sides, { before, after }, matter);
  return {
    runs: { before, after, oldTests, newTests },
    sides,
    hindrance,
    withheld: ignored.filter((entry) => !lent.includes(entry)),
    remember: () => memory.keep(request.after, { run: after, provisions }),
  };
}

/** The first run on the new files, which settles what the later runs are given. `run` makes those. */
async function runAfter(
  bed: TestBed,
  request: ProofRequest,
  baseline: OpenBaseline,
  addedText: string,
): Promise<{ first: TestRun; provisions: Provisions; run: Run; lent: IgnoredEntry[] }> {
  const { terms, signal, after, expectsFailure } = request;
  const command = { ...terms, timeoutMs: terms.timeoutMs ?? timeLimitAfter(baseline.run) };
  async function given(
    provisions: Provisions,
  ): Promise<{ provisions: Provisions; run: Run; lent: IgnoredEntry[] }> {
    const needed = baseline.ignored.filter(({ kind }) => provisions.lends.includes(kind));
    const lent = await withoutNewlyNamed(bed.origin, request.before, needed, addedText);
    const run: Run = (label, tree, only) =>
      bed.run(label, { tree, command, provisions, ignored: lent, only, signal });
    return { provisions, run, lent };
  }

  const usual = await given(baseline.provisions);
  const spared = usual.provisions.build || usual.provisions.surroundings ? undefined : request.ranAlready;
  const first = spared ?? (await usual.run({ run: "after" }, after));
  if (expectsFailure || !baseline.ignored.some(({ kind }) => kind === "plain")) return { first, ...usual };

  const retried = await withSettingsIfNeeded(baseline, first, async (more) =>
    (await given(more)).run({ run: "after", note: "with ignored files" }, after),
  );
  return retried ? { first: retried.run, ...(await given(retried.provisions)) } : { first, ...usual };
}

function timeLimitAfter({ exitCode, elapsedMs }: TestRun): number {
  const hung = Math.max(HANG.leastMs, HANG.times * elapsedMs);
  return exitCode === 0 ? Math.min(DEFAULT_TIMEOUT_MS, hung) : DEFAULT_TIMEOUT_MS;
}
