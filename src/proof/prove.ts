// The proof of a change: its tests, run on mixes of the old and the new files, and compared one by one.
import { type Proof, type TestTerms, verdictOf } from "../journal/events/proof.ts";
import { formatCommand } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import { CopyError } from "../workspace/copies/setup.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { compare } from "./findings/comparison.ts";
import { despite, findingsOf } from "./findings/findings.ts";
import { editedTests, fixedTests } from "./findings/fixed.ts";
import { namingIgnored, withoutNewlyNamed } from "./findings/ignored-needs.ts";
import { addedLines, marksIn } from "./findings/marks.ts";
import { excuseMoves } from "./findings/moved-code.ts";
import { byCause, withDiffs } from "./findings/present.ts";
import { type Baseline, baselineOf, withSettingsIfNeeded } from "./runs/baseline.ts";
import { type IgnoredEntry, ignoredEntries } from "./runs/ignored-files.ts";
import { confirmAfter, isOutOfDate, type Run, runNewTests, runOldTests } from "./runs/mixes.ts";
import { RunMemory } from "./runs/remembered.ts";
import { type Provisions, TestBed } from "./runs/test-bed.ts";
import { tally, type TestRun } from "./runs/test-run.ts";
import { filesThatMatter, testFilesOf } from "./sides/selection.ts";
import { sidesOf, type Trees } from "./sides/sides.ts";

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
): Promise<Baseline & { memory: RunMemory; ignored: IgnoredEntry[] }> {
  const ignored = ignoredEntries(bed.origin, onDisk);
  const command = { ...terms, timeoutMs: terms.timeoutMs ?? DEFAULT_TIMEOUT_MS };
  const memory = await RunMemory.open(bed, command, ignored);
  return { ...(await baselineOf(bed, memory, { tree: before, command, ignored, signal })), memory, ignored };
}

/** Throws a `CopyError` if no test can be run, and the signal's reason if it is stopped. */
export async function prove(bed: TestBed, request: ProofRequest): Promise<Proof> {
  const { terms, signal, expectsFailure } = request;
  const { origin: workspace } = bed;
  const name = formatCommand(terms.run);
  const baseline = await runBaseline(bed, request);
  const { run: before, hindrance, memory, ignored } = baseline;

  const added = await addedLines(workspace, request);
  const addedText = added.map(({ text }) => text).join("\n");
  const lentWith = ({ lends }: Provisions): Promise<IgnoredEntry[]> => {
    const needed = ignored.filter(({ kind }) => lends.includes(kind));
    return withoutNewlyNamed(workspace, request.before, needed, addedText);
  };
  const timeoutMs =
    terms.timeoutMs ?? Math.min(DEFAULT_TIMEOUT_MS, Math.max(HANG.leastMs, HANG.times * before.elapsedMs));
  const command = {
    ...terms,
    timeoutMs: before.exitCode === 0 ? timeoutMs : (terms.timeoutMs ?? DEFAULT_TIMEOUT_MS),
  };
  const runnerWith =
    (provisions: Provisions): Run =>
    async (label, tree, only) =>
      bed.run(label, { tree, command, provisions, ignored: await lentWith(provisions), only, signal });

  const spared =
    baseline.provisions.build || baseline.provisions.surroundings ? undefined : request.ranAlready;
  const bare = spared ?? (await runnerWith(baseline.provisions)({ run: "after" }, request.after));
  const mayNeedSettings = !expectsFailure && ignored.some(({ kind }) => kind === "plain");
  const retried = mayNeedSettings
    ? await withSettingsIfNeeded(baseline, bare, (more) =>
        runnerWith(more)({ run: "after", note: "with ignored files" }, request.after),
      )
    : undefined;
  const { run: first, provisions } = retried ?? { run: bare, provisions: baseline.provisions };
  const [run, lent] = [runnerWith(provisions), await lentWith(provisions)];
  if (couldNotStart(before)) checkRunnable(terms, first);
  const after = expectsFailure ? { ...first, flaky: [] } : await confirmAfter(run, request, first, before);

  if (baseline.wasRemembered && !expectsFailure && (await isOutOfDate(run, request, before, after))) {
    memory.forget(request.before);
    return prove(bed, request);
  }

  const testFiles = testFilesOf(before, after);
  const sides = await sidesOf(workspace, request, terms, testFiles);
  const matter = await filesThatMatter(workspace, sides, testFiles, after.runners);
  // With no test run on the new files, there is nothing to compare the mixes with.
  const isStuck = after.failsOutside && (after.timedOut || after.tests.size === 0);
  const oldTests = isStuck ? after : await runOldTests(run, sides, { before, after }, matter);
  const newTests =
    isStuck || expectsFailure ? after : await runNewTests(run, sides, { before, after }, matter);

  const comparison = await compare(workspace, name, sides, { before, after, oldTests, newTests });
  const fixed = fixedTests(comparison);
  const found = findingsOf(comparison, fixed, { ...terms, expectsFailure, missingCode: request.missingCode });
  const withheld = ignored.filter((entry) => !lent.includes(entry));
  const explained = namingIgnored(
    hindrance ? despite(hindrance, comparison, found) : found,
    withheld,
    addedText,
    workspace.place.prefix,
  );
  const findings = await withDiffs(
    workspace,
    comparison,
    byCause(await excuseMoves(workspace, comparison, explained)),
  );

  const verdict = verdictOf(findings);
  // The next change may well start from here.
  if (verdict !== "fails" && !hindrance && !expectsFailure && after.flaky.length === 0) {
    memory.keep(request.after, { run: after, provisions });
  }
  const tests = { ...tally(after), perTest: after.perTest };
  if (!after.perTest && after.failsOutside) tests.failed = 1;
  return {
    verdict,
    command: name,
    tests,
    fixed,
    edited: editedTests(comparison),
    marks: marksIn(added, explained),
    findings,
  };
}
