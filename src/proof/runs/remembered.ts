// Runs that need not be made again. One is kept under all that it depended on, so a change to any of that misses it.
import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { writeAtomically } from "../../paths/write-atomically.ts";
import { tryParse } from "../../text/try-parse.ts";
import { isCache } from "../../workspace/copies/ignored-kinds.ts";
import { namesBelow, originalAt } from "../../workspace/copies/mirror.ts";
import { mayNameItsPlace } from "../../workspace/copies/relocation.ts";
import { namedForCopying } from "../../workspace/copies/setup.ts";
import { readIfPresent, unlessAbsent } from "../../workspace/store/disk.ts";
import { shortHash } from "../../workspace/store/store.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { IgnoredEntry } from "./ignored-files.ts";
import type { TestCommand } from "./run-tests.ts";
import type { Provisions, TestBed } from "./test-bed.ts";
import { isClean, type Obstacle, type Test, type TestRun } from "./test-run.ts";

const MOST_KEPT = 32;
/** Tests also depend on what nobody can stamp, such as a database or the date. */
const KEPT_FOR_MS = { passing: 24 * 60 * 60_000, failing: 60 * 60_000 };
/** These differ from one shell or terminal to the next, and mean nothing to a test. */
const PASSING_VARIABLES =
  /^(_|SHLVL|(OLD)?PWD|INIT_CWD|COLUMNS|LINES|(HK|SSH|TMUX|CLAUDE|CODEX|npm)_.*|TMUX)$/;
const TOOLS = ["node", "python", "python3", "go", "cargo", "java", "ruby"];

export interface Remembered {
  run: TestRun;
  provisions: Provisions;
}

interface Stored {
  stamp: string;
  provisions: Provisions;
  run: Omit<TestRun, "tests" | "obstacles">;
  tests: Test[];
  obstacles: Obstacle[];
}

export class RunMemory {
  readonly #bed: TestBed;
  readonly #folder: string;
  readonly #ignored: readonly IgnoredEntry[];
  readonly #conditions: string;
  readonly #stamps = new Map<string, string>();
  #named: string[] = [];

  private constructor(bed: TestBed, { run, env, report }: TestCommand, ignored: readonly IgnoredEntry[]) {
    const { owner, sandbox } = bed.site;
    const variables = Object.entries(process.env).filter(([name]) => !PASSING_VARIABLES.test(name));
    const settings = [owner.setup, owner.copy, { ...sandbox, folders: undefined }];
    this.#bed = bed;
    this.#folder = join(owner.home.store.folder, "test-runs");
    this.#ignored = ignored;
    this.#conditions = JSON.stringify([
      manifest.version,
      run,
      env,
      report,
      settings,
      variables.toSorted(byName),
    ]);
  }

  /** The packages are stamped now, so that an install during a run cannot pass for what that run used. */
  static async open(
    bed: TestBed,
    command: TestCommand,
    ignored: readonly IgnoredEntry[],
  ): Promise<RunMemory> {
    const memory = new RunMemory(bed, command, ignored);
    memory.#named = await namedForCopying(bed.origin.place, bed.site.owner.copy);
    const packages = ignored.filter(({ kind }) => kind === "packages").map(({ path }) => path);
    for (const path of [...packages, ...memory.#named]) memory.#stampOfEntry(path);
    return memory;
  }

  recall(tree: Snapshot): Remembered | undefined {
    const file = this.#fileOf(tree);

    const stored = tryParse(readIfPresent(file)?.toString() ?? "") as Stored | undefined;
    if (!stored) return undefined;
    const run = { ...stored.run, tests: byId(stored.tests), obstacles: byId(stored.obstacles) };
    if (Date.now() - timeOf(file) > KEPT_FOR_MS[isClean(run) ? "passing" : "failing"]) return undefined;
    const remembered = { run, provisions: stored.provisions };
    return this.#stampOf(remembered) === stored.stamp ? remembered : undefined;
  }

  forget(tree: Snapshot): void {
    rmSync(this.#fileOf(tree), { force: true });
  }

  keep(tree: Snapshot, remembered: Remembered): void {
    const { tests, obstacles, ...run } = remembered.run;
    if (run.timedOut || run.unreadable) return;
    const stored: Stored = {
      stamp: this.#stampOf(remembered),
      provisions: remembered.provisions,
      run,
      tests: [...tests.values()],
      obstacles: [...obstacles.values()],
    };
    writeAtomically(this.#fileOf(tree), JSON.stringify(stored));

    const files = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    const newestFirst = files
      .map((file) => ({ file, time: timeOf(file) }))
      .toSorted((a, b) => b.time - a.time);
    for (const { file } of newestFirst.slice(MOST_KEPT)) rmSync(file, { force: true });
  }

  #fileOf(tree: Snapshot): string {
    return join(this.#folder, `${shortHash(tree + this.#conditions)}.json`);
  }

  /** A run with failures might pass with an ignored file that it was not lent, so it depends on those too. */
  #stampOf({ run, provisions }: Remembered): string {
    const isPassing = isClean(run);
    const used = this.#ignored.filter(({ kind }) =>
      isPassing ? provisions.lends.includes(kind) : kind !== "built",
    );
    const folders = process.env.PATH?.split(delimiter) ?? [];
    const programs = folders.flatMap((folder) => TOOLS.map((name) => join(folder, name)));
    return shortHash(
      [
        ...[...used.map(({ path }) => path), ...this.#named].map((path) => this.#stampOfEntry(path)),
        ...[...programs, ...run.dependsOn.filter((path) => !this.#isInCopy(path))].map(timeOf),
      ].join(),
    );
  }

  #isInCopy(path: string): boolean {
    return path.startsWith(this.#bed.origin.place.copiesFolder);
  }

  /** It goes by names, sizes and times, which are the same in every copy. */
  #stampOfEntry(entry: string): string {
    const known = this.#stamps.get(entry);
    if (known) return known;
    const { top } = this.#bed.origin.place;
    const hash = createHash("sha256");
    function visit(path: string): void {
      const stats = isCache(path) ? undefined : originalAt(top, path);
      if (stats?.isDirectory()) for (const name of namesBelow(top, path).toSorted()) visit(`${path}/${name}`);
      else if (stats) {
        const size = stats.isSymbolicLink() || mayNameItsPlace(path, stats.size) ? 0 : stats.size;
        hash.update(`${path} ${size} ${Math.round(stats.mtimeMs)}\n`);
      }
    }
    visit(entry);
    const stamp = hash.digest("hex");
    this.#stamps.set(entry, stamp);
    return stamp;
  }
}

const timeOf = (path: string): number =>
  unlessAbsent(() => statSync(path, { throwIfNoEntry: false }))?.ctimeMs ?? 0;

const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

const byId = <Item extends { id: string }>(items: Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.id, item]));
