// The copies that one run has. Each is held until the run's process ends, and then left warm for the next run.
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import pLimit from "p-limit";
import { reasonOf } from "../../text/usage-error.ts";
import { pathInside } from "../store/disk.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { Copy, type CopyOwner, type Filling } from "./copy.ts";
import { CopyError } from "./setup.ts";
import { Slot } from "./slots.ts";

/** More than this many are deleted when a run is done with them. */
const KEPT_WARM = 4;

export interface Wanted extends Filling {
  /** The folder that the job had before. claude and codex tie a conversation to its folder. */
  preferred?: string | undefined;
}

export class Copies {
  readonly owner: CopyOwner;
  readonly #place: { folder: string; prefix: string };
  readonly #slots = new Set<Slot>();
  readonly #idle = new Set<Copy>();
  readonly #shared = new Map<Snapshot, { copy: Promise<Copy>; users: number }>();

  /** A proof's copies hold other files than a job's, so they are kept apart, in `proofsIn`. */
  constructor(owner: CopyOwner, proofsIn?: string) {
    this.owner = owner;
    this.#place = { folder: proofsIn ?? owner.home.place.copiesFolder, prefix: proofsIn ? "proof-" : "" };
  }

  /** Lends a copy at `at`. Throws a `CopyError` if there can be none. */
  async take(wanted: Wanted): Promise<Copy> {
    const isPreferred = ({ workspace }: Copy): boolean => workspace.root === wanted.preferred;
    const own = [...this.#idle].some(isPreferred) ? undefined : this.#claimPreferred(wanted);
    const idle = own ? undefined : ([...this.#idle].find(isPreferred) ?? [...this.#idle][0]);
    if (idle) this.#idle.delete(idle);
    try {
      return await this.#ready(idle?.slot ?? own ?? this.#claimFirst(), idle, wanted);
    } catch (error) {
      throw explained(error, this.owner.home);
    }
  }

  give(copy: Copy): void {
    this.#idle.add(copy);
  }

  /** For workers that have no means to write, any number of which can read one copy. */
  async share<T>(wanted: Wanted, use: (copy: Copy) => Promise<T>): Promise<T> {
    const shared = this.#shared.get(wanted.at) ?? { copy: this.take(wanted), users: 0 };
    this.#shared.set(wanted.at, shared);
    shared.users += 1;
    try {
      return await use(await shared.copy);
    } finally {
      if (--shared.users === 0) {
        this.#shared.delete(wanted.at);
        await shared.copy.then(
          (copy) => this.give(copy),
          () => {},
        );
      }
    }
  }

  /** Makes this many ready at once, so that no worker is paid unless all of them can be. */
  async prepare(count: number, filling: Filling): Promise<void> {
    const stopOthers = new AbortController();
    const signal = AbortSignal.any([filling.signal, stopOthers.signal]);
    const ready: Copy[] = [];
    await pLimit(Math.max(4, availableParallelism())).map(Array.from({ length: count }), async () => {
      if (!signal.aborted) {
        await this.take({ ...filling, signal }).then(
          (copy) => ready.push(copy),
          (error: unknown) => stopOthers.abort(error),
        );
      }
    });
    for (const copy of ready) this.give(copy);
    if (stopOthers.signal.aborted) throw stopOthers.signal.reason;
  }

  async close(): Promise<void> {
    for (const copy of this.#idle) copy.removeEnvFiles();
    for (const slot of this.#slots) {
      try {
        // A turn that an error cut short left work that only the copy has.
        if (slot.turns.length > 0) continue;
        if (Number(basename(slot.folder).slice(this.#place.prefix.length)) > KEPT_WARM) await slot.clear();
        else slot.vacate();
      } finally {
        slot.release();
      }
    }
    this.#slots.clear();
    this.#idle.clear();
  }

  async #ready(slot: Slot, idle: Copy | undefined, filling: Filling): Promise<Copy> {
    const { home, run } = this.owner;
    const wasUsed = existsSync(slot.files);
    if (!idle) await slot.rescue(home, run);
    try {
      await idle?.fill(filling);
      return idle ?? (await Copy.open(this.owner, slot, filling));
    } catch (error) {
      if (error instanceof CopyError || filling.signal.aborted) throw error;
      // A worker may have left it in any state, and half a copy only takes up room.
      await slot.clear();
      if (!wasUsed) throw error;
      return this.#ready(slot, undefined, filling);
    }
  }

  #claimPreferred({ preferred }: Wanted): Slot | undefined {
    const [name] = (preferred && pathInside(this.owner.home.place.copiesFolder, preferred)?.split("/")) || [];
    return name ? this.#claim(name) : undefined;
  }

  #claimFirst(): Slot {
    const slot = Slot.claimFirst(this.#place.folder, this.#place.prefix);
    this.#slots.add(slot);
    return slot;
  }

  #claim(name: string): Slot | undefined {
    const slot = Slot.claim(this.owner.home.place.copiesFolder, name);
    if (slot) this.#slots.add(slot);
    return slot;
  }
}

function explained(error: unknown, { root, place }: Workspace): CopyError {
  if (error instanceof CopyError) return error;
  const { message } = error as Error;
  const isFull =
    (error as NodeJS.ErrnoException).code === "ENOSPC" || /no space left|quota exceeded/i.test(message);
  const text = isFull
    ? `The disk that holds ${place.copiesFolder} has no room for a copy of ${root}: ${reasonOf(error)}. Free some, set HARNESS_HOME to a folder on another disk, or use --in-place.`
    : `A copy of ${root} could not be made: ${message}`;
  return new CopyError(text, { cause: error });
}
