// Keeps a copy's ignored files the same as those of the folder that it is a copy of.
import { constants, copyFileSync, rmSync, statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isAtOrBelow, pathAndFolders } from "../../paths/paths.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { tryParse } from "../../text/try-parse.ts";
import { locate, readIfPresent } from "../store/disk.ts";
import { Store } from "../store/store.ts";
import { isBuildOutput, packageFolderOf } from "./ignored-kinds.ts";
import {
  bytesIn,
  type InStep,
  mend,
  type Mirror,
  type Mismatch,
  mismatchesIn,
  NEVER,
  originalAt,
  statsOf,
} from "./mirror.ts";
import { COARSEST_TIME_MS, FILE_CLOCK_LAG_MS, touchedSince } from "./touched.ts";

const MEGABYTE = 1e6;
/** A folder with more than this to copy is left out, unless it holds packages or `fork.copy` names it. */
const MOST_BYTES = { buildOutput: 200 * MEGABYTE, other: 5000 * MEGABYTE };
/** A build that was configured with one of these compiles the sources at the path where that was done. */
const TIED_TO_ITS_SOURCES = ["CMakeCache.txt", "meson-private"];

/** What is known of the two sides between jobs, and between runs. */
interface LastRefresh extends InStep {
  from: string;
  entries: string[];
  leftOut: string[];
}

export interface Refresh {
  /** The outermost paths that the copy should have, and those that it has. */
  wanted: string[];
  present: string[];
  /** Those of `wanted` that come whatever their size. */
  required: readonly string[];
  onProgress: (done: number, total: number) => void;
}

export class IgnoredFiles {
  readonly #store: Store;
  readonly #file: string;
  #record: LastRefresh | undefined;

  /** The record is kept in `file`. */
  constructor(store: Store, file: string) {
    this.#store = store;
    this.#file = file;
    this.#record = tryParse(readIfPresent(file)?.toString() ?? "") as LastRefresh | undefined;
  }

  /** The outermost paths that were copied. */
  get entries(): readonly string[] {
    return this.#record?.entries ?? [];
  }

  get leftOut(): readonly string[] {
    return this.#record?.leftOut ?? [];
  }

  /** Gives whether anything had to change. */
  async refresh(mirror: Mirror, { wanted, present, required, onProgress }: Refresh): Promise<boolean> {
    const began = Date.now();
    const last = this.#record?.from === mirror.from ? this.#record : { ...NEVER, entries: [], leftOut: [] };
    const mayLeaveOut = (path: string): boolean =>
      !packageFolderOf(path) && !required.some((it) => isAtOrBelow(it, path) || isAtOrBelow(path, it));
    const leftOut = new Set(last.leftOut.filter((path) => wanted.includes(path) && mayLeaveOut(path)));
    const paths = [...new Set([...wanted, ...present])].filter(
      (path) => !leftOut.has(path) && !mirror.skips?.(path),
    );

    const untouched = await this.#untouched(mirror, last, wanted, present);
    const mismatches = paths.flatMap((path) => {
      const found = untouched.has(path) ? [] : mismatchesIn(mirror, path, last);
      if (found.length === 0 || !mayLeaveOut(path) || !isBetterLeftOut(mirror, path, found)) return found;
      leftOut.add(path);
      return [];
    });

    const { copied } = last;
    const entries = wanted.filter((path) => !leftOut.has(path) && !mirror.skips?.(path));
    const record = {
      from: mirror.from,
      entries,
      leftOut: [...leftOut],
      original: began - COARSEST_TIME_MS,
      copied,
    };
    if (mismatches.length > 0) {
      demandRoom(mirror, mismatches);
      await mend(mirror, mismatches, (done) => onProgress(done, mismatches.length));
    }
    if (mismatches.length > 0 || untouched.size < paths.length) {
      // From here on, a change to the copy must get a later time than ours did.
      record.copied = Date.now() + 1;
      await sleep(FILE_CLOCK_LAG_MS + 1);
    }
    if (paths.length > 0 || last.entries.length > 0 || leftOut.size > 0) {
      writeAtomically(this.#file, JSON.stringify(record));
    }
    this.#record = record;
    return mismatches.length > 0;
  }

  /** The entries that were in step, and in which nothing has happened since on either side. */
  async #untouched(
    mirror: Mirror,
    last: Omit<LastRefresh, "from">,
    wanted: string[],
    present: string[],
  ): Promise<Set<string>> {
    const [here, there] = [new Set(wanted), new Set(present)];
    const isLink = (path: string): boolean => statsOf(mirror.from, path)?.isSymbolicLink() === true;
    const isLinkedFolder = (path: string): boolean =>
      isLink(path) && originalAt(mirror.from, path)?.isDirectory() === true;
    // A link's own time says nothing of what it leads to.
    const known = last.entries.filter(
      (path) => here.has(path) && there.has(path) && (!isLink(path) || isLinkedFolder(path)),
    );
    const touched = await Promise.all([
      touchedSince(
        this.#store,
        mirror.from,
        known.map((path) => (isLink(path) ? `${path}/.` : path)),
        last.original,
      ),
      touchedSince(this.#store, mirror.to, known, last.copied),
    ]);
    const untouched = new Set(known);
    for (const path of touched.flat()) {
      for (const outer of pathAndFolders(path)) untouched.delete(outer);
    }
    return untouched;
  }
}

function isBetterLeftOut({ from }: Mirror, path: string, mismatches: Mismatch[]): boolean {
  if (TIED_TO_ITS_SOURCES.some((name) => statsOf(from, `${path}/${name}`))) return true;
  return bytesIn(mismatches) > (isBuildOutput(path) ? MOST_BYTES.buildOutput : MOST_BYTES.other);
}

/** Refuses to fill the disk, which would harm whatever else is running. */
function demandRoom({ from, to }: Mirror, mismatches: Mismatch[]): void {
  const { bavail, bsize } = statfsSync(to);
  const [needed, free] = [bytesIn(mismatches.filter(({ replaces }) => !replaces)), bavail * bsize];
  const sample = mismatches.find(({ original }) => original?.isFile());
  if (needed <= free || (sample && canClone(locate(from, sample.path), `${to}.trial`))) return;
  const megabytes = (bytes: number): string => `${Math.ceil(bytes / MEGABYTE)} MB`;
  throw Object.assign(new Error(`it needs ${megabytes(needed)}, and ${megabytes(free)} is free`), {
    code: "ENOSPC",
  });
}

/** A clone takes no room. */
function canClone(source: Buffer, target: string): boolean {
  try {
    copyFileSync(source, target, constants.COPYFILE_FICLONE_FORCE);
    return true;
  } catch {
    return false;
  } finally {
    rmSync(target, { force: true });
  }
}
