// The copy in which a queue's item works and is proved. It stays the item's, so that its worker's conversation can go on.
import type { Copy } from "../../../workspace/copies/copy.ts";
import type { Snapshot } from "../../../workspace/workspace.ts";
import { fillingFor, lastFolder, takeForLane } from "../copies.ts";
import type { MergeQueue } from "./merge-queue.ts";

export class ItemCopy {
  readonly #queue: MergeQueue;
  readonly #key: string;
  readonly #signal: AbortSignal;
  #taken: Promise<Copy> | undefined;
  /** How many landed jobs' packages it was given. */
  #additions = 0;
  /** The folder that it has, or else the one that the item's worker had. */
  folder: string | undefined;

  constructor(queue: MergeQueue, key: string, signal: AbortSignal) {
    this.#queue = queue;
    this.#key = key;
    this.#signal = signal;
    this.folder = queue.diskless ? undefined : lastFolder(queue.run.ledger.within(key));
  }

  /** With the item's own files, unless it has been moved. */
  readonly get = (): Promise<Copy> => {
    const { base, tree } = this.#queue.run.ledger.lane(this.#key);
    return (this.#taken ??= this.#take(base, tree));
  };

  /** Fills it again, with the files `tree`, which are work done on `base`. */
  async moveTo(base: Snapshot, tree: Snapshot): Promise<Copy> {
    const held = await this.#taken;
    // It is taken again in the same tick, so no other item can get it.
    if (held) this.#queue.run.copies.give(held);
    return (this.#taken = this.#take(base, tree));
  }

  /** For a proof, which needs only its packages: the item's own, and those of all that has landed. */
  async asLender(): Promise<{ copy: Copy; onDisk: Snapshot }> {
    const { run, landed } = this.#queue;
    const { base, tree } = run.ledger.lane(this.#key);
    const copy = await (this.#additions < landed.withAdditions.length ? this.moveTo(base, tree) : this.get());
    return { copy, onDisk: await copy.workspace.snapshot() };
  }

  async release(): Promise<void> {
    const held = await this.#taken?.catch(() => undefined);
    this.#taken = undefined;
    if (held) this.#queue.run.copies.give(held);
  }

  async #take(base: Snapshot, tree: Snapshot): Promise<Copy> {
    const { run, origin, lane, landed } = this.#queue;
    await lane.branch?.checkSurroundings(this.#key);
    const filling = {
      ...fillingFor(run, this.#key, origin, tree, this.#signal),
      head: lane.branch?.headAt(base),
      preferred: this.folder,
    };
    this.#additions = landed.withAdditions.length;
    const copy = await takeForLane(run, filling, [...landed.withAdditions, ...run.ledger.within(this.#key)]);
    this.folder = copy.workspace.root;
    return copy;
  }
}
