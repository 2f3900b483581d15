import { join } from "node:path";
import { stateFolder } from "../../paths/project.ts";
import { tryLock } from "../../process/lock.ts";
import { stopOwned } from "../../process/tree.ts";
import { GitRemote } from "../../workspace/remote/git-remote.ts";
import { shortHash } from "../../workspace/store/store.ts";
import { Workspace } from "../../workspace/workspace.ts";

/** The jobs of one run share most of their files, so those are kept for a while after the last. */
const IDLE_MS = 10 * 60_000;

/** A worker's own state folder, and the files that it has fetched. */
export class Depot {
  readonly workspace: Workspace;
  /** Marks the worker's processes. The next worker to get this folder stops those that a killed one left. */
  readonly owner: string;
  readonly #gitUrl: string;
  readonly #lock: { release(): void };
  #remote: Promise<GitRemote>;
  #users = 0;
  #idle: NodeJS.Timeout | undefined;

  private constructor(workspace: Workspace, owner: string, gitUrl: string, lock: { release(): void }) {
    this.workspace = workspace;
    this.owner = owner;
    this.#gitUrl = gitUrl;
    this.#lock = lock;
    this.#remote = this.#empty();
  }

  static async open(root: string, gitUrl: string): Promise<Depot> {
    for (let slot = 1; ; slot++) {
      const home = join(stateFolder(), "workers", String(slot));
      const lock = tryLock(join(home, "lock"), `process ${process.pid}`);
      if ("heldBy" in lock) continue;
      const owner = `worker-${shortHash(home)}`;
      await stopOwned(owner);
      const depot = new Depot(await Workspace.open({ root, home }), owner, gitUrl, lock);
      await depot.#remote;
      return depot;
    }
  }

  async use<T>(action: (remote: GitRemote) => Promise<T>): Promise<T> {
    clearTimeout(this.#idle);
    this.#users += 1;
    try {
      return await action(await this.#remote);
    } finally {
      const empty = (): void => {
        this.#remote = this.#remote.then((old) => this.#empty(old));
      };
      if (--this.#users === 0) this.#idle = setTimeout(empty, IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    (await this.#remote).close();
    await this.workspace.sweep();
    this.workspace.close();
    this.#lock.release();
  }

  async #empty(old?: GitRemote): Promise<GitRemote> {
    old?.close();
    await this.workspace.sweep();
    // This finds the clone's own objects, which a fetch then need not write.
    await this.workspace.snapshot();
    return new GitRemote(this.workspace, this.#gitUrl);
  }
}
