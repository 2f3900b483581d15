// The proof of what a turn changed, under the settings of its start.
import { testBedFor, withConfinedSetup } from "../../job/proving/test-bed.ts";
import { type Proof, type TestTerms, testsOf } from "../../journal/events/proof.ts";
import { stateFolder } from "../../paths/project.ts";

import { testCommandOf } from "../../proof/project-commands.ts";
import { prove } from "../../proof/prove.ts";
import { type BaselineRequest, runBaseline } from "../../proof/runs/four-runs.ts";
import type { TestBed } from "../../proof/runs/test-bed.ts";
import { failuresOf } from "../../proof/runs/test-run.ts";
import { CONFIG_FILE } from "../../proof/top-files.ts";
import { formatCommand, formatDuration } from "../../text/format.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { whyUnconfined } from "../config/sandbox.ts";
import type { Settings } from "./settings.ts";
import type { Turn } from "./turn.ts";

/** For each run of the tests. Someone is waiting at a terminal. */
const DEFAULT_TIMEOUT_MS = 5 * 60_000;
/** claude and codex kill the hook after an hour, and then nobody could be told. */
const LONGEST_PROOF_MS = 55 * 60_000;

/** `inherited` has the findings about what failed at this turn's prompt already, after an escaped turn. */
export type Proved = { proof: Proof; inherited: Proof["findings"] } | { notProved: string };

/** Thrown through the proof, which it ends at once. */
class PastTimeLimit extends Error {}

export async function proveTurn(turn: Turn, tree: Snapshot, signal: AbortSignal): Promise<Proved> {
  const { workspace } = turn.session;
  const { settings } = turn.start;
  if ("problem" in settings) return { notProved: settings.problem };
  const run = settings.tests.run ?? (await testCommandOf(workspace, { before: turn.base, after: tree }));
  if (run === undefined) {
    return { notProved: `No test command was found. Name one as \`tests\` in ${CONFIG_FILE}.` };
  }
  const unconfined = await whyUnconfined(settings.sandbox);
  if (unconfined !== undefined && !settings.mayRunUnconfined) {
    return {
      notProved: `There is no sandbox: ${unconfined} To run the tests without one, run \`harness-agent init --stop-hook\` here.`,
    };
  }

  const terms = { timeoutMs: DEFAULT_TIMEOUT_MS, ...settings.tests, run };
  turn.recordTerms({ tree, tests: terms, confined: unconfined === undefined });
  const bed = testBedOf(turn, settings);
  const deadline = AbortSignal.timeout(LONGEST_PROOF_MS);
  try {
    return await proveOn(bed, turn, { tree, terms, signal: AbortSignal.any([signal, deadline]) });
  } catch (error) {
    if (deadline.aborted) return { notProved: `The proof ran past ${formatDuration(LONGEST_PROOF_MS)}.` };
    if (error instanceof CopyError) return { notProved: error.message };
    if (!(error instanceof PastTimeLimit)) throw error;
    return {
      notProved: `\`${formatCommand(run)}\` ran past its limit of ${formatDuration(terms.timeoutMs)}, which \`tests.timeout\` sets.`,
    };
  } finally {
    await bed.close();
  }
}

function testBedOf(turn: Turn, settings: Settings): TestBed {
  const { id, workspace, journal } = turn.session;
  const sandbox = { ...settings.sandbox, folders: { state: stateFolder(), run: journal.folder } };
  const owner = { ...settings.fork, home: workspace, run: id, runFolder: journal.folder };
  const copyOwner = withConfinedSetup(owner, sandbox);
  const record: Parameters<typeof testBedFor>[0]["record"] = (event) => {
    turn.record(event);
    if (event.type === "tests.finished" && event.timedOut) throw new PastTimeLimit();
  };
  return testBedFor({ copyOwner, sandbox, record }, { before: turn.base });
}

/** The same files get the same proof, unless packages were installed meanwhile. Then the baseline is run anew too. */
async function earlierProof(
  bed: TestBed,
  turn: Turn,
  request: Omit<BaselineRequest, "before">,
): Promise<Proof | undefined> {
  const proof = turn.proofOf(request.onDisk);
  if (!proof) return undefined;
  await runBaseline(bed, { ...request, before: turn.base });
  const wasRemembered = turn.all("tests.finished").at(-1)?.elapsedMs === undefined;
  return wasRemembered ? proof : undefined;
}

async function proveOn(
  bed: TestBed,
  turn: Turn,
  { tree, terms, signal }: { tree: Snapshot; terms: TestTerms; signal: AbortSignal },
): Promise<Proved> {
  const request = { onDisk: tree, terms, signal };
  const proof =
    (await earlierProof(bed, turn, request)) ??
    (await prove(bed, { ...request, before: turn.base, after: tree }));
  const empty = proof.findings.find(({ code }) => code === "NOTHING_RAN");
  const baseline = turn.all("tests.finished").findLast(({ run }) => run === "before");
  // A project that has no tests yet has lost none.
  if (empty && baseline?.passed === 0 && baseline.failed === 0) return { notProved: empty.message };
  turn.record({ type: "proof.finished", proof, from: turn.base, to: tree });

  const broken = proof.findings.filter(({ code }) => code === "BROKEN");
  if (!turn.continuesEarlier || broken.length === 0) return { proof, inherited: [] };
  const { run } = await runBaseline(bed, { ...request, before: turn.before });
  const failing = new Set(failuresOf(run).map(({ id }) => id));
  const inherited = broken.filter((finding) => {
    const tests = testsOf(finding);
    return tests.length > 0 ? tests.every((test) => failing.has(test)) : run.failsOutside;
  });
  return { proof, inherited };
}
