import type { Stats } from "node:fs";
import { join } from "node:path";
import { createProbe, isStorable, locate, readStorable } from "../store/disk.ts";
import { isDraft } from "../store/draft.ts";
import { notePermissions } from "../store/permissions.ts";
import type { Store } from "../store/store.ts";
import { type Edits, type Entry, isSameEntry } from "../store/trees.ts";
import { type CheckoutPaths, StatIndex } from "./stat-index.ts";
import type { UserRepository } from "./user-repository.ts";
import { type Watch, WatchedFiles } from "./watched-files.ts";

/** Up to this much is quicker to read on every scan than to put in the index, and no timestamp can fool it. */
const READ_EACH_TIME = { files: 64, bytes: 1 << 20 };

const MOST_TRIES = 3;

/** Git refuses to store a path with this name in it, in any case. */
const RESERVED = /(^|\/)\.git(\/|$)/i;

export interface Checkout extends CheckoutPaths {
  repository: UserRepository | undefined;
  /** Where its index and its record of watches are saved. */
  stateFolder: string;
  /** Where its copies are made. */
  copiesFolder: string;
  /** A copy's repository is deleted with it, so nothing may be borrowed from there. */
  isCopy: boolean;
  /** The state folder's path in the workspace, if it lies there. */
  home?: string | undefined;
}

interface Scan {
  tree: string;
  watch: Watch;
}

/** Turns the disk into a tree. Git says where to look, and the tree is the index's plus those few edits. */
export class Scanner {
  readonly watched: WatchedFiles;
  readonly #store: Store;
  readonly #checkout: Checkout;
  readonly #index: StatIndex;
  #isLoaded = false;
  #lenders: ReadonlyMap<string, Entry>[] | undefined;
  #last: { base: string; edits: Edits; tree: string } | undefined;

  constructor(store: Store, checkout: Checkout) {
    this.#store = store;
    this.#checkout = checkout;
    this.#index = new StatIndex(store, checkout, join(checkout.stateFolder, "index"));
    this.watched = new WatchedFiles(checkout, checkout.repository, this.#index);
    if (checkout.home) this.watched.unwatched.push(checkout.home);
  }

  /** Scans by `fixed`, or else by the rules as they are now, and leaves out what `first` ignores. One call at a time. */
  async scan(fixed: Watch | undefined, first: Watch | undefined): Promise<Scan> {
    for (let tries = 1; ; tries++) {
      try {
        if (!this.#isLoaded) await this.#load();
        return await this.#scanOnce(fixed, first);
      } catch (error) {
        // The index may be half changed. Git also gives up on a file that vanishes under it, so try again.
        this.#isLoaded = false;
        this.#lenders = undefined;
        if (tries === MOST_TRIES) throw explained(error);
      }
    }
  }

  /** Those of `paths` that a scan by `watch` leaves out. */
  async ignoredBy({ rules, forced }: Watch, paths: readonly string[]): Promise<string[]> {
    const covered = new Set(forced);
    const asked = paths.filter((path) => !covered.has(path) && !RESERVED.test(path));
    return asked.length === 0 ? [] : this.#index.ignoredAmong(asked, rules);
  }

  /** The first scan needs all three listings, and they are quicker side by side. It reports their failures. */
  async #load(): Promise<void> {
    const repository = this.watched.repositories.get("");
    const ahead = Promise.allSettled([repository?.tracked(), repository?.committed()]);
    await this.#index.load().finally(() => ahead);
    this.#isLoaded = true;
  }

  async #scanOnce(fixed: Watch | undefined, first: Watch | undefined): Promise<Scan> {
    const entered = new Set<string>();
    for (;;) {
      await this.watched.findRepositories();
      await this.#followCommits();
      const watch = fixed ?? (await this.watched.now());
      const { suspects, others } = await this.#index.survey(watch.rules);
      const probe = createProbe(this.#checkout.root);
      const nested = [
        ...others.filter((path) => path.endsWith("/")),
        ...suspects.filter((path) => probe(`${path}/.git`)).map((path) => `${path}/`),
      ].filter((folder) => !entered.has(folder));
      for (const folder of nested) entered.add(folder);

      if (nested.length > 0) await this.#index.enter(nested);
      else if (fixed || !this.watched.learnFrom(others)) {
        return {
          tree: await this.#build(watch, first, [...suspects, ...others], this.#index.respelled(others)),
          watch,
        };
      }
    }
  }

  async #build(
    watch: Watch,
    first: Watch | undefined,
    listed: string[],
    respelled: string[],
  ): Promise<string> {
    const index = this.#index;
    const { root, home } = this.#checkout;
    // These were indexed under other rules.
    const hidden = new Set(await index.ignored(watch.rules));
    for (const path of watch.forced) hidden.delete(path);
    for (const path of respelled) hidden.add(path);
    if (first) {
      // Under the same rules, only a path that has been tracked since can be one that `first` ignores.
      const doubtful =
        first.rules === watch.rules ? watch.forced : [...index.entries.keys(), ...listed, ...watch.forced];
      for (const path of await this.ignoredBy(first, doubtful)) hidden.add(path);
    }
    const probe = createProbe(root);
    const files = new Map<string, Stats>();
    const gone = [...hidden].filter((path) => index.entries.has(path));
    let bytes = 0;
    for (const path of new Set([...listed, ...watch.forced.filter((it) => !index.entries.has(it))])) {
      if (hidden.has(path) || RESERVED.test(path) || (home && path.startsWith(`${home}/`))) continue;
      if (isDraft(path)) continue;
      const stats = probe(path);
      if (isStorable(stats)) {
        files.set(path, stats);
        bytes += stats.size;
      } else if (index.entries.has(path)) gone.push(path);
    }
    notePermissions(this.#store, files, this.#checkout.isCopy);
    if (files.size + gone.length > READ_EACH_TIME.files || bytes > READ_EACH_TIME.bytes) {
      await index.absorb(files, gone);
      return index.tree;
    }

    const edits: Edits = new Map(gone.map((path) => [path, undefined]));
    for (const [path, stats] of files) {
      const file = readStorable(locate(root, path), stats);
      edits.set(path, file && { mode: file.mode, id: this.#store.objects.write("blob", file.content) });
    }
    return this.#apply(edits);
  }

  /** Rewrites only the folders in which something has changed since the last scan. */
  #apply(edits: Edits): string {
    const { tree: base, entries } = this.#index;
    const last = this.#last?.base === base ? this.#last : { edits: new Map() as Edits, tree: base };
    const delta: Edits = new Map();
    for (const path of new Set([...last.edits.keys(), ...edits.keys()])) {
      const [before, after] = [last.edits, edits].map((it) => (it.has(path) ? it : entries).get(path));
      if (!isSameEntry(before, after)) delta.set(path, after);
    }
    this.#last = { base, edits, tree: this.#store.trees.edit(last.tree, delta) };
    return this.#last.tree;
  }

  /** Keeps it true that each blob of a new snapshot is either in the store or in one of the user's HEADs. */
  async #followCommits(): Promise<void> {
    if (this.#checkout.isCopy) return;
    const repositories = [...this.watched.repositories.values()];
    const lenders = await Promise.all(repositories.map((repository) => repository.committed()));
    const known = this.#lenders;
    if (known?.length === lenders.length && lenders.every((lender, at) => lender === known[at])) return;

    const committed = new Set<string>();
    for (const [at, repository] of repositories.entries()) {
      // A repository that names its objects by SHA-256 has nothing that the store can use.
      if ((await repository.head())?.length !== 40) continue;
      this.#store.borrowFrom(join(repository.commonDir, "objects"));
      for (const { id } of lenders[at]?.values() ?? []) committed.add(id);
    }
    this.#store.objects.committed = committed;
    await this.#index.forgetUnsaved();
    this.#lenders = lenders;
  }
}

function explained(error: unknown): Error {
  const { message } = error as Error;
  const advice = /permission denied/i.test(message) ? " Mend its permissions, or have git ignore it." : "";
  return new Error(`The workspace's files could not be saved: ${message}.${advice}`, { cause: error });
}
