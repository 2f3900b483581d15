// Where copies are kept: numbered folders, each used by one process at a time and left for the next.
import { existsSync, renameSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { tryLock } from "../../process/lock.ts";
import { stopOwned } from "../../process/tree.ts";
import { tryParse } from "../../text/try-parse.ts";
import { UserRepository } from "../scan/user-repository.ts";
import { WatchLog } from "../scan/watch-log.ts";
import { readIfPresent } from "../store/disk.ts";
import { shortHash } from "../store/store.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { additionsFolder } from "./additions.ts";
import { namesBelow } from "./mirror.ts";
import { removeTree } from "../../paths/remove-tree.ts";
import { rescueIgnored, type TurnTerms } from "./rescue-ignored.ts";
import { pathOfCopy } from "./surroundings.ts";

const REMEMBERED_SNAPSHOTS = 32;

/** Who has a slot. It is still there if that run was killed. */
interface Holder {
  run: string;
  runFolder: string;
}

/** A job whose worker is at work in a slot, and the files as the job found them. */
interface Turn extends TurnTerms {
  key: string;
  before: Snapshot;
}

export class Slot {
  readonly folder: string;
  /** The folder that the copy, and those that stand for the ones above it, lie in. */
  readonly files: string;
  readonly release: () => void;

  private constructor(folder: string, release: () => void) {
    this.folder = folder;
    this.files = join(folder, "files");
    this.release = release;
  }

  /** Nothing if it is in use. */
  static claim(parent: string, name: string): Slot | undefined {
    // The lock lies outside the slot, which is deleted while it is held.
    const lock = tryLock(join(parent, "locks", name), `process ${process.pid}`);
    return "release" in lock ? new Slot(join(parent, name), () => lock.release()) : undefined;
  }

  /** The first that is free of those named `prefix` and a number. */
  static claimFirst(parent: string, prefix = ""): Slot {
    for (let number = 1; ; number++) {
      const slot = Slot.claim(parent, `${prefix}${number}`);
      if (slot) return slot;
    }
  }

  get holder(): Holder | undefined {
    return tryParse(readIfPresent(join(this.folder, "holder.json"))?.toString() ?? "") as Holder | undefined;
  }

  set holder(holder: Holder | undefined) {
    const file = join(this.folder, "holder.json");
    if (holder) writeAtomically(file, JSON.stringify(holder));
    else for (const path of [this.#turnsFolder, file]) rmSync(path, { recursive: true, force: true });
  }

  get turns(): Turn[] {
    return namesBelow(this.#turnsFolder, ".").flatMap(
      (name) => (tryParse(readIfPresent(join(this.#turnsFolder, name))?.toString() ?? "") as Turn) ?? [],
    );
  }

  /** Gives the function that ends it. Each turn has a new file, since ext4 writes a replaced one to the disk at once. */
  beginTurn(turn: Turn): () => void {
    const file = join(this.#turnsFolder, shortHash(turn.key));
    writeAtomically(file, JSON.stringify(turn));
    return () => rmSync(file, { force: true });
  }

  /** The slot's copy of `home`, as it is on the disk. */
  workspace(home: Workspace, repository?: UserRepository): Workspace {
    const { prefix, copiesFolder } = home.place;
    const top = pathOfCopy(home.place.top, this.files);

    return new Workspace(home.store, {
      root: resolve(top, prefix),
      top,
      prefix,
      stateFolder: this.#stateFolder,
      copiesFolder,
      repository,
      isCopy: true,
    });
  }

  /** Stops what a killed run left working here, and saves its workers' files for its resume. */
  async rescue(home: Workspace, ownRun: string): Promise<void> {
    const { holder } = this;
    if (!holder) return;
    if (holder.run !== ownRun) await stopOwned(holder.run);
    const copy = this.workspace(home);
    for (const { key, before, ...terms } of existsSync(holder.runFolder) && existsSync(copy.root)
      ? this.turns
      : []) {
      const tree = await copy.rescan(before).catch(() => undefined);
      if (tree === undefined) {
        // Its files cannot be read, so they are kept as they are, and the slot begins anew.
        renameSync(this.files, join(holder.runFolder, `unreadable-copy-${basename(this.folder)}`));
        return this.clear();
      }
      await home.keep(holder.run, [before, tree]);
      await rescueIgnored(additionsFolder(holder.runFolder, key), { home, copy, tree }, terms);
      writeAtomically(rescuedFile(holder.runFolder, key), tree);
    }
    this.holder = undefined;
  }

  /** Leaves it warm for the next run, with as much of its past as a resumed job could ask about. */
  vacate(): void {
    this.holder = undefined;
    new WatchLog(this.#stateFolder).keepLatest(REMEMBERED_SNAPSHOTS);
  }

  get #turnsFolder(): string {
    return join(this.folder, "turns");
  }

  get #stateFolder(): string {
    return join(this.folder, "state");
  }

  clear(): Promise<void> {
    return removeTree(this.folder);
  }
}

const slotNames = (parent: string): string[] =>
  namesBelow(parent, ".").filter((name) => /^(proof-)?\d+$/.test(name));

const rescuedFile = (runFolder: string, key: string): string => join(runFolder, "rescued", shortHash(key));

/** For a run that was killed, and whose programs have been stopped. */
export async function rescueRun(home: Workspace, run: string): Promise<void> {
  for (const name of slotNames(home.place.copiesFolder)) {
    const slot = Slot.claim(home.place.copiesFolder, name);
    try {
      if (slot?.holder?.run === run) await slot.rescue(home, run);
    } finally {
      slot?.release();
    }
  }
}

/** The files as the worker of a killed turn left them. */
export const rescuedFiles = (runFolder: string, key: string): Snapshot | undefined =>
  readIfPresent(rescuedFile(runFolder, key))?.toString();

export const forgetRescued = (runFolder: string): Promise<void> => removeTree(join(runFolder, "rescued"));

/** Deletes every copy that is not in use, and holds no unsaved work of a run that can still be resumed. */
export async function removeCopies(parent: string): Promise<void> {
  for (const name of slotNames(parent)) {
    const slot = Slot.claim(parent, name);
    try {
      const { holder } = slot ?? {};
      if (!holder || !existsSync(holder.runFolder)) await slot?.clear();
    } finally {
      slot?.release();
    }
  }
}
