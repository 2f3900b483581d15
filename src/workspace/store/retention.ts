import { appendFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, unlessAbsent } from "./disk.ts";
import type { Store } from "./store.ts";
import { blobsOf, MODES } from "./trees.ts";

/** One git process copies the blobs of this many, which are all in memory meanwhile. */
const SNAPSHOTS_AT_ONCE = 32;

const listOf = (store: Store, run: string): string => join(store.folder, "kept", encodeURIComponent(run));
const readList = (file: string): string[] =>
  readIfPresent(file)
    ?.toString()
    .match(/[0-9a-f]{40}/g) ?? [];
const names = (folder: string): string[] => unlessAbsent(() => readdirSync(folder)) ?? [];

/** Which snapshots each run still needs. */
export class Retention {
  readonly #store: Store;
  readonly #lists = new Map<string, { all: Set<string>; last: string | undefined }>();

  constructor(store: Store) {
    this.#store = store;
  }

  /**
   * The store has every tree, but borrows blobs. Those in which a run's snapshots differ are copied in: they
   * are all that showing or undoing the run needs, whatever becomes of the user's history.
   */
  async keep(run: string, snapshots: readonly string[]): Promise<void> {
    const file = listOf(this.#store, run);
    let list = this.#lists.get(run);
    if (!list) {
      const saved = readList(file);
      this.#lists.set(run, (list = { all: new Set(saved), last: saved.at(-1) }));
      mkdirSync(join(file, ".."), { recursive: true });
    }
    const { trees, objects } = this.#store;
    const waiting = [...new Set(snapshots)].filter((snapshot) => !list.all.has(snapshot));
    while (waiting.length > 0) {
      const batch = waiting.splice(0, SNAPSHOTS_AT_ONCE);
      const differences = batch.flatMap((snapshot, at) =>
        trees.compare(batch[at - 1] ?? list.last ?? snapshot, snapshot),
      );
      await objects.own(blobsOf(differences));
      appendFileSync(file, batch.map((snapshot) => `\n${snapshot}`).join(""));
      for (const snapshot of batch) list.all.add(snapshot);
      list.last = batch.at(-1);
    }
  }

  forgetAllBut(runs: readonly string[]): void {
    const staying = new Set(runs);
    for (const run of names(join(this.#store.folder, "kept")).map(decodeURIComponent)) {
      if (staying.has(run)) continue;
      rmSync(listOf(this.#store, run));
      this.#lists.delete(run);
    }
  }

  /** Frees what no run keeps, but for `spared`. No other process may have the store open. */
  sweep(spared: Iterable<string> = []): void {
    const { folder, trees, objects } = this.#store;
    const needed = new Set<string>();
    const mark = (tree: string): void => {
      if (needed.has(tree) || !objects.owns(tree)) return;
      needed.add(tree);
      for (const [, { mode, id }] of trees.list(tree)) {
        if (mode === MODES.folder) mark(id);
        else needed.add(id);
      }
    };
    const removeOthers = (parent: string, idPrefix = ""): void => {
      for (const name of names(parent)) if (!needed.has(idPrefix + name)) rmSync(join(parent, name));
    };
    for (const run of names(join(folder, "kept"))) readList(join(folder, "kept", run)).forEach(mark);
    for (const snapshot of spared) mark(snapshot);

    // An index may name blobs that are about to go. The next scan builds it again.
    for (const checkout of names(join(folder, "checkouts"))) {
      rmSync(join(folder, "checkouts", checkout, "index"), { force: true });
      removeOthers(join(folder, "checkouts", checkout, "taken"));
    }
    for (const fan of names(join(folder, "objects")).filter((name) => name.length === 2)) {
      removeOthers(join(folder, "objects", fan), fan);
    }
  }
}
