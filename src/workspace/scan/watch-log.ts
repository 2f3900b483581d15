import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { readIfPresent, unlessAbsent } from "../store/disk.ts";
import { shortHash } from "../store/store.ts";
import type { Watch } from "./watched-files.ts";

/** Remembers, across processes, what was being watched when each snapshot of one checkout was taken. */
export class WatchLog {
  readonly #folder: string;
  readonly #names = new WeakMap<Watch, string>();
  readonly #watches = new Map<string, Watch>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  read(snapshot: string): Watch | undefined {
    const name = this.#nameFor(snapshot);
    if (name === undefined) return undefined;
    const known = this.#watches.get(name);
    if (known) return known;
    const saved = readIfPresent(join(this.#folder, "watches", name));
    return saved && this.#remember(name, JSON.parse(saved.toString()) as Watch);
  }

  write(snapshot: string, watch: Watch): void {
    let name = this.#names.get(watch);
    if (name === undefined) {
      const text = JSON.stringify(watch);
      name = shortHash(text);
      writeAtomically(join(this.#folder, "watches", name), text);
      this.#remember(name, watch);
    }
    if (this.#nameFor(snapshot) !== name) writeAtomically(join(this.#folder, "taken", snapshot), name);
  }

  /** A snapshot that was derived from another is watched as that one is, unless it has a record already. */
  inherit(snapshot: string, origin: string): void {
    const watch = this.#nameFor(snapshot) === undefined && this.read(origin);
    if (watch) this.write(snapshot, watch);
  }

  /** Forgets all but the snapshots that were recorded last. */
  keepLatest(count: number): void {
    const filesIn = (name: string): string[] =>
      (unlessAbsent(() => readdirSync(join(this.#folder, name))) ?? []).map((file) =>
        join(this.#folder, name, file),
      );
    const taken = filesIn("taken");
    if (taken.length <= count) return;
    const latestFirst = taken
      .map((file) => ({ file, at: statSync(file).mtimeMs }))
      .toSorted((a, b) => b.at - a.at);
    for (const { file } of latestFirst.splice(count)) rmSync(file);
    const needed = new Set(latestFirst.map(({ file }) => readFileSync(file, "utf8")));
    for (const file of filesIn("watches")) if (!needed.has(basename(file))) rmSync(file);
  }

  #nameFor(snapshot: string): string | undefined {
    return readIfPresent(join(this.#folder, "taken", snapshot))?.toString();
  }

  #remember(name: string, watch: Watch): Watch {
    this.#names.set(watch, name);
    this.#watches.set(name, watch);
    return watch;
  }
}
