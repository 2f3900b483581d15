// A checkout outside the project that shares its store, so a snapshot of one is valid in the other.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { foldersAbove, isAtOrBelow, pathAndFolders } from "../../paths/paths.ts";
import type { Variables } from "../../process/environment.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { isEnvFile } from "../../verify/secrets/recognize.ts";
import { UserRepository } from "../scan/user-repository.ts";
import { createProbe, locate, pathInside } from "../store/disk.ts";
import { isDraft } from "../store/draft.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { catchUpTimes } from "./file-times.ts";
import { GitFolders, type Head } from "./git-folder.ts";
import { entriesOutside, projectFolder } from "./ignored-entries.ts";
import { IgnoredFiles } from "./ignored-files.ts";
import { isCargoBuild } from "./cargo-build.ts";
import { isStaleBytecode } from "./ignored-kinds.ts";
import { type Mirror, statsOf } from "./mirror.ts";
import { type Relocate, relocatedVariables, relocator } from "./relocation.ts";
import { removeTree } from "../../paths/remove-tree.ts";
import { type CopySettings, namedForCopying, runSetup } from "./setup.ts";
import { Slot } from "./slots.ts";
import { linkSurroundings } from "./surroundings.ts";
import { FILE_CLOCK_LAG_MS, touchedSince } from "./touched.ts";
import { watchExactly } from "./watch-exactly.ts";
import { committedFiles, type CommittedFiles } from "./wiped.ts";

export interface CopyOwner extends CopySettings {
  /** The user's own folder. */
  home: Workspace;
  run: string;
  runFolder: string;
  /** How `fork.setup` is started. Without this, it is not confined. */
  confineSetup?: (copy: Copy) => Promise<LaunchOptions>;
}

export interface Filling {
  /** The folder that it is a copy of: the user's, or another copy. */
  origin: Workspace;
  at: Snapshot;
  /** What git has checked out there, if that is not what the origin has. */
  head?: Head | undefined;
  /** The only ignored paths that it gets, besides those of `fork.copy`. Without this it gets all of the origin's. */
  lent?: readonly string[] | undefined;
  signal: AbortSignal;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** All that depends on the folder that a copy was last filled from. */
interface Source {
  mirror: Mirror;
  /** What `fork.copy` names. */
  named: string[];
  committed: CommittedFiles;
  /** When that began, in epoch milliseconds. */
  at: number;
}

export class Copy {
  readonly workspace: Workspace;
  readonly slot: Slot;
  readonly owner: CopyOwner;
  readonly ignored: IgnoredFiles;
  /** What `fork.setup` wrote, once it has run. The outermost paths are the copy's own, and not made as the user's. */
  #setUp: { entries: string[]; unwatched: string[] } | undefined;
  #source: Source | undefined;
  #filledAt: Snapshot | undefined;
  #indexTime: number | undefined;
  /** Its files, if nothing has run here since they were last scanned. */
  #knownFiles: Snapshot | undefined;

  private constructor(owner: CopyOwner, slot: Slot, workspace: Workspace) {
    this.owner = owner;
    this.slot = slot;
    this.workspace = workspace;
    this.ignored = new IgnoredFiles(workspace.store, join(slot.folder, "ignored.json"));
  }

  static async open(owner: CopyOwner, slot: Slot, filling: Filling): Promise<Copy> {
    const { home, run, runFolder } = owner;
    slot.holder = { run, runFolder };
    const { root, place } = slot.workspace(home);
    mkdirSync(root, { recursive: true });
    const gitFolders = new GitFolders(filling.origin, place.top, slot.folder, filling.head);
    await gitFolders.update();
    const copy = new Copy(
      owner,
      slot,
      slot.workspace(home, home.place.repository && (await UserRepository.find(root))),
    );
    await copy.#fill(filling, gitFolders);
    return copy;
  }

  get source(): Source {
    if (!this.#source) throw new Error("The copy has not been filled.");
    return this.#source;
  }

  /** Makes a path into the user's files lead into the copy. */
  readonly toCopy: Relocate = (text) => this.source.mirror.relocate(text);
  readonly toHome: Relocate = (text) =>
    relocator([this.#projectIn(this.workspace)], this.#projectIn(this.owner.home))(text);

  /** The changes to the environment of whatever runs here. */
  get env(): Variables {
    const { root, place } = this.workspace;
    // Should a worker delete `.git`, git must not go on to a repository above the state folder.
    return { ...relocatedVariables(root, this.toCopy), GIT_CEILING_DIRECTORIES: dirname(place.top) };
  }

  /** Whether git has written the copy's index since the copy was filled. */
  get usedGit(): boolean {
    return statsOf(this.workspace.place.top, ".git/index")?.ctimeMs !== this.#indexTime;
  }

  /** A job was accepted here, and left `files`. What it built may serve the next job, which can also skip a scan. */
  noteAccepted(files: Snapshot | undefined): void {
    this.#knownFiles = files;
    if (this.ignored.leftOut.length > 0) writeFileSync(this.#acceptedMark, "");
  }

  /** A copy that waits for the next run keeps no secrets, which would outlast the user's own file. */
  removeEnvFiles(): void {
    const { top } = this.workspace.place;
    const probe = createProbe(top);
    for (const path of this.ignored.entries.filter(isEnvFile)) {
      if (probe(path)?.isFile()) rmSync(locate(top, path));
    }
  }

  get #acceptedMark(): string {
    return join(this.slot.folder, "accepted");
  }

  /** Where a `harness-agent` that a confined program starts keeps its state, since it cannot write ours. */
  get innerState(): string {
    return join(this.slot.folder, "inner-state");
  }

  /** Brings it up to date. That costs only as much as has changed since it was last used. */
  async fill(filling: Filling): Promise<void> {
    const gitFolders = new GitFolders(
      filling.origin,
      this.workspace.place.top,
      this.slot.folder,
      filling.head,
    );
    await gitFolders.update();
    await this.#fill(filling, gitFolders);
  }

  async #fill(filling: Filling, gitFolders: GitFolders): Promise<void> {
    const { origin, at, lent, signal, onProgress } = filling;
    const { workspace, owner } = this;
    const { mirror, named } = (this.#source = await this.#sourceOf(filling, gitFolders));
    workspace.watched.unwatched = [...origin.watched.unwatched, ...(this.#setUp?.unwatched ?? [])];
    if (workspace.watched.pinned.length > 0) workspace.watched.pinned = [];
    workspace.firstWatch = owner.home.firstWatch;
    const known = gitFolders.isAsBefore ? this.#knownFiles : undefined;
    const last = known ?? (await workspace.snapshot());
    const watchedAs = known ? (this.#filledAt ?? last) : last;
    this.#knownFiles = undefined;
    this.#filledAt = at;
    await workspace.checkout(last, at);

    await this.#clearLeftovers();

    const { prefix } = workspace.place;
    const isInSnapshot = (path: string): boolean =>
      path.startsWith(prefix) && workspace.store.trees.find(at, path.slice(prefix.length)) !== undefined;
    const atOrigin = lent ?? entriesOutside(origin, origin.lastScanned ?? (await origin.snapshot()));
    const alsoNamed = named.filter((path) => !atOrigin.some((outer) => isAtOrBelow(path, outer)));
    const changed = await this.ignored.refresh(mirror, {
      wanted: [...atOrigin, ...alsoNamed].filter((path) => !isInSnapshot(path)),
      present: entriesOutside(workspace, at),
      required: named,
      onProgress(done, total) {
        signal.throwIfAborted();
        onProgress?.(done, total);
      },
    });
    if (changed) {
      const sources = (await workspace.paths(at)).map((path) => prefix + path);
      catchUpTimes(mirror, sources);
    }
    await linkSurroundings(owner.home.place.top, this.slot.files, "instructions");
    await gitFolders.finish();
    this.#indexTime = statsOf(workspace.place.top, ".git/index")?.ctimeMs;

    const rulesChanged = (await workspace.changes(watchedAs, at)).some(
      ({ path }) => basename(path) === ".gitignore",
    );
    if (owner.setup !== undefined && !this.#setUp) await this.setUp(at, signal);
    else if (changed || rulesChanged) await watchExactly(workspace, at);
    else workspace.watchAs(at, watchedAs);
  }

  /** A folder that is left out is not made as the user's, so it could hold what was built from rejected work. */
  async #clearLeftovers(): Promise<void> {
    const built = existsSync(this.#acceptedMark)
      ? []
      : this.ignored.leftOut.filter((path) => !this.setUpEntryOf(path));
    const probe = createProbe(this.workspace.place.top);
    const paths = built.filter((path) => probe(path)).map((path) => locate(this.workspace.place.top, path));
    for (const path of [...paths, this.#acceptedMark, this.innerState]) {
      if (existsSync(path)) await removeTree(path);
    }
  }

  /** Runs `fork.setup`, and then puts the watched files back to `at`. */
  async setUp(at: Snapshot, signal: AbortSignal): Promise<void> {
    const { workspace, owner } = this;
    const began = Date.now() - FILE_CLOCK_LAG_MS;
    if (owner.setup !== undefined) {
      const launch = (await owner.confineSetup?.(this)) ?? { cwd: workspace.root, env: this.env };
      await runSetup(owner.setup, { ...launch, owner: owner.run, signal });
    }
    const present = entriesOutside(workspace, at).filter((path) => basename(path) !== ".git");
    const touched = new Set(await touchedSince(workspace.store, workspace.place.top, present, began));
    const holders = new Set([...touched].flatMap(foldersAbove));
    await watchExactly(workspace, at);
    await sleep(FILE_CLOCK_LAG_MS);
    const entries = [
      ...this.setUpEntries,
      ...present.filter((path) => touched.has(path) || holders.has(path)),
    ];
    this.#setUp = { entries, unwatched: workspace.watched.unwatched };
  }

  get setUpEntries(): readonly string[] {
    return this.#setUp?.entries ?? [];
  }

  /** The outermost path that `fork.setup` wrote and that holds this one. */
  setUpEntryOf(path: string): string | undefined {
    return this.setUpEntries.find((entry) => isAtOrBelow(path, entry));
  }

  async #sourceOf({ origin, lent, head }: Filling, gitFolders: GitFolders): Promise<Source> {
    const { home, copy } = this.owner;
    const state = resolve(home.store.folder, "../..");
    const stateInside = pathInside(origin.place.top, state);
    const named = await namedForCopying(origin.place, copy);
    const withholds = lent && allBut([...lent, ...named]);
    const mirror: Mirror = {
      from: origin.place.top,
      to: this.workspace.place.top,
      relocate: relocator([this.#projectIn(home), this.#projectIn(origin)], this.#projectIn(this.workspace), [
        state,
      ]),
      withholds,
      skips: (path) =>
        path === stateInside ||
        isDraft(path) ||
        (withholds?.(path) ? isCargoBuild(this.workspace.place.top, path) : isStaleBytecode(path)) ||
        gitFolders.has(path) ||
        this.setUpEntryOf(path) !== undefined,
    };
    return {
      mirror,
      named,
      committed: head ? (path) => origin.store.trees.leaf(head.tree, path) : await committedFiles(origin),
      at: Date.now(),
    };
  }

  /** Where the project's folder is in the user's checkout, or in one of its copies. */
  #projectIn({ place }: Workspace): string {
    const home = this.owner.home.place;
    return resolve(place.top, relative(home.top, projectFolder(home)));
  }
}

/** Matches every path but these, what is in them, and the folders that lead to them. */
function allBut(paths: readonly string[]): (path: string) => boolean {
  const [given, above] = [new Set(paths), new Set(paths.flatMap(foldersAbove))];
  return (path) => !above.has(path) && !pathAndFolders(path).some((outer) => given.has(outer));
}
