import { mkdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { diskFiles } from "../verify/files/disk.ts";
import type { Files } from "../verify/files/files.ts";
import { type Checkout, Scanner } from "./scan/scanner.ts";
import { UserRepository } from "./scan/user-repository.ts";
import { WatchLog } from "./scan/watch-log.ts";
import type { Watch, WatchedFiles } from "./scan/watched-files.ts";
import { isOnDisk } from "./store/change-file.ts";
import { checkOut, clearLeftovers } from "./store/checkout.ts";
import { pathInside } from "./store/disk.ts";
import type { OnDisplace } from "./store/displace.ts";
import { type Merge, mergeTrees } from "./store/merge.ts";
import { overwrite } from "./store/overwrite.ts";
import { type ChangedLines, findChangedLines, writePatch } from "./store/patch.ts";
import { Retention } from "./store/retention.ts";
import { snapshotFiles } from "./store/snapshot-files.ts";
import { copiesFolders, storeFolder } from "./store/state-folders.ts";
import { shortHash, Store } from "./store/store.ts";
import { blobsOf, EMPTY_TREE, isSameEntry } from "./store/trees.ts";

/** A git tree id in the private store. Its paths are relative to the workspace. */
export type Snapshot = string;

/** A change of mode or of a link's target is `modified`. A rename is two changes. */
export interface Change {
  path: string;
  kind: "added" | "modified" | "deleted";
}

/** A folder that jobs work in, and its snapshots. Methods may be called concurrently. */
export class Workspace {
  readonly root: string;
  /** These two are for the rest of this folder. */
  readonly store: Store;
  readonly place: Checkout;
  /** What was watched when the run began. No snapshot holds a file that this ignores. A copy has its parent's. */
  firstWatch: Watch | undefined;
  readonly #log: WatchLog;
  readonly #retention: Retention;
  /** Whatever reads or writes the working files takes its turn. */
  readonly #inTurn = pLimit(1);
  #scanner: Scanner;
  /** The disk, as this process last saw it. */
  lastScanned: Snapshot | undefined;

  constructor(store: Store, place: Checkout) {
    this.root = place.root;
    this.store = store;
    this.place = place;
    this.#log = new WatchLog(place.stateFolder);
    this.#retention = new Retention(store);
    this.#scanner = new Scanner(store, place);
  }

  /** `root` may be a repository, a folder in one, or any other folder. State goes below `home`. */
  static async open(options: { root: string; home: string; readOnly?: boolean }): Promise<Workspace> {
    if (!statSync(options.root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`The workspace ${options.root} is not a folder.`);
    }
    mkdirSync(options.home, { recursive: true, mode: 0o700 });
    const [root, home] = [realpathSync(options.root), realpathSync(options.home)];
    if (root === home) throw new Error(`The state folder cannot be the workspace itself (${root}).`);

    const [store, repository] = await Promise.all([
      options.readOnly ? Store.openReadOnly(storeFolder(home, root)) : Store.open(storeFolder(home, root)),
      UserRepository.find(root),
    ]);
    const { top, prefix } = repository ?? { top: root, prefix: "" };
    const stateFolder = join(store.writable, "checkouts", shortHash(top));
    // In a copy inside the project, tools that look upwards would find the project's own files.
    const copiesFolder = copiesFolders(store.folder)[
      pathInside(top, home) === undefined ? "inHome" : "inTemp"
    ];
    const place = { root, top, prefix, repository, stateFolder, copiesFolder };
    return new Workspace(store, { ...place, isCopy: false, home: pathInside(root, home) });
  }

  /** For a process that lives on. Snapshots can still be read and compared, but the disk is out of reach. */
  close(): void {
    if (!this.place.isCopy) this.store.close();
  }

  get watched(): WatchedFiles {
    return this.#scanner.watched;
  }

  /** The disk, by the ignore rules as they are now. */
  snapshot(): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const { tree, watch } = await this.#scanner.scan(undefined, this.firstWatch);
      this.#log.write(tree, watch);
      return (this.lastScanned = tree);
    });
  }

  /** The disk, by the rules under which `since` was last taken. Editing an ignore file cannot sway it. */
  rescan(since: Snapshot): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const { tree, watch } = await this.#scanner.scan(this.#log.read(since), this.firstWatch);
      if (!this.#log.read(tree)) this.#log.write(tree, watch);
      return (this.lastScanned = tree);
    });
  }

  /** Has `rescan(snapshot)` go by the rules under which `other` was taken. */
  watchAs(snapshot: Snapshot, other: Snapshot): void {
    const watch = this.#log.read(other);
    if (watch) this.#log.write(snapshot, watch);
  }

  watchOf(snapshot: Snapshot): Watch | undefined {
    return this.#log.read(snapshot);
  }

  /** The files on disk. One that was ignored when the run began still counts as ignored. */
  disk(): Files {
    const files = diskFiles(this.root);
    const ignoredAtFirst = (paths: readonly string[]): Promise<Set<string>> =>
      this.#inTurn(
        async () => new Set(this.firstWatch && (await this.#scanner.ignoredBy(this.firstWatch, paths))),
      );
    return {
      ...files,
      async list() {
        const paths = await files.list();
        const ignored = await ignoredAtFirst(paths);
        return paths.filter((path) => !ignored.has(path));
      },
      ignored: async (paths) => new Set([...(await files.ignored(paths)), ...(await ignoredAtFirst(paths))]),
    };
  }

  async changes(from: Snapshot, to: Snapshot): Promise<Change[]> {
    return this.store.trees.compare(from, to).map(({ path, before, after }) => ({
      path,
      kind: before && after ? "modified" : after ? "added" : "deleted",
    }));
  }

  /** Whether `changes` would name this path. Its cost does not grow with the number of other changes. */
  differs(from: Snapshot, to: Snapshot, path: string): boolean {
    const { trees } = this.store;
    return from !== to && !isSameEntry(trees.leaf(from, path), trees.leaf(to, path));
  }

  /** A patch for `git apply`. Like git's own, it names paths from the top of the repository. */
  async diff(from: Snapshot, to: Snapshot, paths?: readonly string[]): Promise<string> {
    return writePatch(this.store, from, paths ? await this.overlay(from, to, paths) : to, this.place.prefix);
  }

  changedLines(from: Snapshot, to: Snapshot): Promise<Map<string, ChangedLines>> {
    return findChangedLines(this.store, from, to);
  }

  /** `base`, with those paths as they are in `donor`, absent ones included. The disk is not touched. */
  async overlay(base: Snapshot, donor: Snapshot, paths: readonly string[]): Promise<Snapshot> {
    const { trees } = this.store;
    const tree = trees.edit(base, new Map(paths.map((path) => [path, trees.leaf(donor, path)])));
    this.#log.inherit(tree, base);
    return tree;
  }

  /** The disk is not touched. */
  async merge(base: Snapshot, ours: Snapshot, theirs: Snapshot): Promise<Merge> {
    const merge = await mergeTrees(this.store, base, ours, theirs);
    // `theirs` is the later of the two when it brings the user's edits, which may have changed the rules.
    if ("tree" in merge) for (const origin of [theirs, ours]) this.#log.inherit(merge.tree, origin);
    return merge;
  }

  /**
   * Takes the disk from `from` to `to`, touching only the paths that differ. Safe to repeat after a crash. Gives
   * the paths that it left alone because the user has changed them since `from`. A copy is simply overwritten.
   */
  checkout(from: Snapshot, to: Snapshot, onDisplace?: OnDisplace): Promise<string[]> {
    const { store, root, place } = this;
    const rescan = async (): Promise<Snapshot> =>
      (await this.#scanner.scan(this.#log.read(from), this.firstWatch)).tree;
    return this.#inTurn(async () => {
      if (!place.isCopy) return checkOut(store, root, { from, to }, { rescan, onDisplace });
      await overwrite(store, root, from, to);
      return [];
    });
  }

  /** Removes the draft and the empty folders of a checkout that was cut short. */
  clearLeftovers(from: Snapshot, to: Snapshot): Promise<void> {
    return this.#inTurn(() => clearLeftovers(this.store, this.root, from, to));
  }

  files(snapshot: Snapshot): Files {
    return snapshotFiles(this.store, this.root, snapshot);
  }

  /** Whether these paths are on the disk as the snapshot has them. For a few, that is far quicker than a scan. */
  matchesDisk(snapshot: Snapshot, paths: readonly string[]): boolean {
    return paths.every((path) =>
      isOnDisk(this.store, this.root, path, this.store.trees.leaf(snapshot, path)),
    );
  }

  /** Whether the path is a file or a link in that snapshot. */
  holds(snapshot: Snapshot, path: string): boolean {
    return this.store.trees.leaf(snapshot, path) !== undefined;
  }

  async paths(snapshot: Snapshot): Promise<string[]> {
    return this.store.trees.compare(EMPTY_TREE, snapshot).map(({ path }) => path);
  }

  /** Makes these snapshots outlive a sweep, and a rewrite of the user's history. */
  keep(run: string, snapshots: readonly Snapshot[]): Promise<void> {
    return this.#retention.keep(run, snapshots);
  }

  /** Copies in all that the snapshot borrows, so that a copy can be made of it whatever the user does in git. */
  stopBorrowing(snapshot: Snapshot): Promise<void> {
    return this.store.objects.own(blobsOf(this.store.trees.compare(EMPTY_TREE, snapshot)));
  }

  /** After this, only the snapshots that runs keep are sure to be valid. */
  sweep(): Promise<void> {
    return this.#inTurn(async () => {
      await this.store.whenAlone(() => this.#retention.sweep());
      this.#scanner = new Scanner(this.store, this.place);
    });
  }
}
