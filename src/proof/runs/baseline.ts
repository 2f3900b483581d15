// The run on the old files, and the least that a copy must be given for them to pass as they do at home.
import { whyNoSandbox } from "../../process/sandbox.ts";
import { formatList } from "../../text/format.ts";
import { commandIn } from "../project-commands.ts";
import type { IgnoredKind } from "./ignored-files.ts";
import type { Remembered, RunMemory } from "./remembered.ts";
import type { Provisions, RunRequest, TestBed } from "./test-bed.ts";
import { failuresOf, isClean, obstacleTo, tally, type TestRun, testsThat } from "./test-run.ts";

export interface Baseline extends Remembered {
  /** Why the old files cannot be tested in a copy, with the setting that mends it. */
  hindrance?: string | undefined;
  wasRemembered?: boolean;
}

type Request = Omit<RunRequest, "provisions" | "only">;

const PACKAGES: Provisions = { lends: ["packages"] };
const UNBUILT: IgnoredKind[] = ["packages", "plain", "sources"];

export async function baselineOf(bed: TestBed, memory: RunMemory, request: Request): Promise<Baseline> {
  const known = memory.recall(request.tree);
  if (known) {
    bed.site.onEnd?.({ run: "before", ...tally(known.run), ok: known.run.exitCode === 0 });
    return { ...known, wasRemembered: true };
  }
  const baseline = await findBaseline(bed, request);
  if (!baseline.hindrance) memory.keep(request.tree, baseline);
  return baseline;
}

async function findBaseline(bed: TestBed, request: Request): Promise<Baseline> {
  const first = await bed.run({ run: "before" }, { ...request, provisions: PACKAGES });
  const asItIs = { run: first, provisions: PACKAGES, hindrance: first.hindrance };
  if (isClean(first) || first.timedOut || first.hindrance) return asItIs;

  // What fails is run again, this time with all that it would have at home.
  const everything: Provisions = { lends: [...UNBUILT, "built"], surroundings: true };
  const only = failingFiles(first);
  const atHome = await bed.run(
    { run: "before", note: "again" },
    { ...request, provisions: everything, only },
  );
  if (!doesBetter(atHome, first)) return asItIs;

  let best: Baseline = asItIs;
  for (const provisions of await choices(bed, request)) {
    const run = await bed.run({ run: "before", note: describe(provisions) }, { ...request, provisions });
    if (doesBetter(run, best.run)) best = { run, provisions };
    if (!doesBetter(atHome, best.run)) return best;
  }
  return { ...best, hindrance: whatIsLacking(bed, request) };
}

/** Nothing where the failures have no files to choose them by. */
export function failingFiles(run: TestRun): string[] | undefined {
  const files = failuresOf(run).map(({ file }) => file);
  return run.failsOutside || files.includes("") || files.length === 0 ? undefined : [...new Set(files)];
}

function doesBetter(run: TestRun, other: TestRun): boolean {
  return (
    testsThat("passed", run).some(
      ({ id }) => !["passed", "skipped"].includes(other.tests.get(id)?.status ?? ""),
    ) ||
    (other.failsOutside && run.exitCode === 0)
  );
}

/**
 * A test that fails on the old code cannot show there that it needs settings which git ignores, such as a `.env`.
 * So if it still fails, this tries it on the new code with them. Gives that run if it then passes.
 */
export async function withSettingsIfNeeded(
  { run: before, provisions }: Baseline,
  after: TestRun,
  runWith: (provisions: Provisions) => Promise<TestRun>,
): Promise<{ run: TestRun; provisions: Provisions } | undefined> {
  const isFailingIn = (run: TestRun, id: string): boolean =>
    run.tests.get(id)?.status === "failed" || obstacleTo(run, id) !== undefined;
  const stillFails =
    (before.failsOutside && after.failsOutside) ||
    failuresOf(after).some(({ id }) => isFailingIn(before, id));
  if (!stillFails || after.timedOut || provisions.lends.includes("plain")) return undefined;

  const more: Provisions = { ...provisions, lends: [...provisions.lends, "plain"] };
  const run = await runWith(more);
  const mendsAnOldFailure =
    (after.failsOutside && before.failsOutside && run.exitCode === 0) ||
    testsThat("passed", run).some(({ id }) => isFailingIn(after, id) && isFailingIn(before, id));
  return mendsAnOldFailure ? { run, provisions: more } : undefined;
}

/** The least first. Build output is never among them, since it would let one mix run the code of another. */
async function choices(bed: TestBed, { tree, ignored }: Request): Promise<Provisions[]> {
  const has = (wanted: IgnoredKind): boolean => ignored.some(({ kind }) => kind === wanted);
  const plain: Provisions = { lends: ["packages", "plain"] };
  const build = has("built") || has("sources") ? await commandIn("build", bed.origin, tree) : undefined;
  const isConfined = bed.site.sandbox.enabled && (await whyNoSandbox()) === undefined;
  return [
    plain,
    ...(build ? [{ ...plain, build }] : []),
    ...(has("sources") ? [{ lends: UNBUILT }] : []),
    ...(build && has("sources") && has("built") ? [{ lends: UNBUILT, build }] : []),
    // Only a sandbox keeps the new code from writing through the links.
    ...(isConfined ? [{ lends: UNBUILT, surroundings: true }] : []),
  ];
}

function describe({ lends, build, surroundings }: Provisions): string {
  if (surroundings) return "with the folders around the project";
  if (build) return `after ${build}`;
  return lends.includes("sources") ? "with ignored code" : "with ignored files";
}

function whatIsLacking({ origin }: TestBed, { ignored }: Request): string {
  const built = ignored
    .filter(({ kind }) => kind === "built")
    .map(({ path }) => path.slice(origin.place.prefix.length));
  return built.length > 0
    ? `They need ${formatList(built)}, which the command does not build. Put the build in the test command, as in \`make && make test\`, or in \`fork.setup\`.`
    : "They need something beside or above the project. Have `fork.setup` provide it.";
}
