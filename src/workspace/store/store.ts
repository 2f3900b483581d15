import { createHash, randomUUID } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { whyUnwritable } from "../../paths/unwritable.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { type Git, plainGit } from "../../process/git.ts";
import { type Lock, tryLock } from "../../process/lock.ts";
import { readIfPresent, unlessAbsent } from "./disk.ts";
import { Objects } from "./objects.ts";
import { Trees } from "./trees.ts";

const SETTINGS = `[core]
  fileMode = true
  symlinks = true
  protectNTFS = false
  quotePath = false
  # Everything stays a loose object, however large.
  bigFileThreshold = 1024g
[index]
  version = 4
[gc]
  auto = 0
`;

/** These outrank the project's own attributes, so no filter changes a byte on the way in or out. */
const ATTRIBUTES = "* -text -filter -ident -working-tree-encoding !diff !merge\n";

export const shortHash = (content: string | Buffer): string =>
  createHash("sha256").update(content).digest("hex").slice(0, 24);

/** The private git directory that a workspace and its copies share. Several processes may have it open. */
export class Store {
  readonly folder: string;
  /** Where it writes: `folder`, or a temporary folder if it was opened read-only. */
  readonly writable: string;
  /** Git on this store. It writes every object here, even one that could be borrowed. */
  readonly git: Git;
  /** Git on this store and the objects that it borrows. */
  readonly reader: Git;
  readonly objects: Objects;
  readonly trees: Trees;
  readonly #session = randomUUID();
  #lock: Lock | undefined;

  private constructor(folder: string, temporary?: string) {
    this.folder = folder;
    this.writable = temporary ?? folder;
    const [objects, borrowed] = [join(folder, "objects"), join(folder, "borrowed")];
    const overflow = temporary && join(temporary, "objects");
    const alsoReading = (...folders: string[]): Record<string, string> => ({
      GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.map((it) => JSON.stringify(it)).join(delimiter),
    });
    this.git = plainGit(folder, {
      GIT_DIR: folder,
      ...(overflow && { GIT_OBJECT_DIRECTORY: overflow, ...alsoReading(objects) }),
    });
    this.reader = plainGit(folder, {
      GIT_DIR: folder,
      ...alsoReading(borrowed, ...(overflow ? [overflow] : [])),
    });
    this.objects = new Objects(objects, this.reader, overflow);
    this.trees = new Trees(this.objects);
  }

  static async open(folder: string): Promise<Store> {
    if (!existsSync(folder)) await create(folder);
    const store = new Store(folder);
    await store.exclusively(() => {
      store.#clearEndedSessions();
      // It tells other processes that the store is in use.
      store.#lock = tryLock(join(folder, "sessions", store.#session, "lock"), `process ${process.pid}`);
      openStores.add(store);
    });
    return store;
  }

  /** For reading snapshots when the state folder is full or read-only. It does not hold off a sweep. */
  static openReadOnly(folder: string): Store {
    const store = new Store(folder, join(tmpdir(), `harness-kit-${randomUUID()}`));
    try {
      mkdirSync(join(store.writable, "objects"), { recursive: true, mode: 0o700 });
    } catch (error) {
      // That disk may be full too, and most reading writes nothing.
      if (!whyUnwritable(error)) throw error;
    }
    openStores.add(store);
    return store;
  }

  close(): void {
    const own = this.writable === this.folder ? join(this.folder, "sessions", this.#session) : this.writable;
    try {
      rmSync(own, { recursive: true, force: true });
    } catch (error) {
      // Another process has just tried the lock, which made its files again. Whoever next finds it free clears it.
      if ((error as NodeJS.ErrnoException).code !== "ENOTEMPTY") throw error;
    }
    if (this.#lock && "release" in this.#lock) this.#lock.release();
    openStores.delete(this);
  }

  /** A new path for this process alone. Whatever is left there is removed on closing, or after a crash. */
  scratch(): string {
    return join(this.writable, "sessions", this.#session, randomUUID());
  }

  /** A new path for copies of files that no snapshot holds. Nothing but the user removes them. */
  savedFolder(): string {
    return join(this.folder, "saved", `${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 8)}`);
  }

  /** Lets `reader` see the objects of one of the user's repositories. */
  borrowFrom(objectFolder: string): void {
    const file = join(this.folder, "borrowed", "info", "alternates");
    const lenders = readIfPresent(file)?.toString().split("\n") ?? [];
    if (lenders.includes(objectFolder)) return;
    writeAtomically(file, [...lenders.filter(existsSync), objectFolder, ""].join("\n"));
  }

  /** Runs `action` unless another process has the store open, and keeps others out meanwhile. */
  async whenAlone(action: () => void): Promise<void> {
    await this.exclusively(() => {
      if (this.#clearEndedSessions() === 0) action();
    });
  }

  /** Runs a short `action` while no other process runs one. */
  async exclusively<T>(action: () => T): Promise<T> {
    for (;;) {
      const lock = tryLock(join(this.folder, "sessions.lock"), `process ${process.pid}`);
      if ("release" in lock) {
        try {
          return action();
        } finally {
          lock.release();
        }
      }
      await sleep(10);
    }
  }

  /** Gives the number of other sessions that are alive. */
  #clearEndedSessions(): number {
    const sessions = join(this.folder, "sessions");
    let alive = 0;
    for (const name of readdirSync(sessions).filter((other) => other !== this.#session)) {
      // Its process may be removing it just now.
      const lock = unlessAbsent(() => tryLock(join(sessions, name, "lock"), ""));
      if (!lock) continue;
      if ("heldBy" in lock) alive++;
      else {
        lock.release();
        rmSync(join(sessions, name), { recursive: true, force: true });
      }
    }
    return alive;
  }
}

const openStores = new Set<Store>();
process.once("exit", () => openStores.forEach((store) => store.close()));

async function create(folder: string): Promise<void> {
  const draft = `${folder}.${randomUUID()}`;
  try {
    for (const part of ["info", "sessions", "borrowed"]) {
      mkdirSync(join(draft, part), { recursive: true, mode: 0o700 });
    }
    await plainGit(draft, {})(["init", "--quiet", "--bare", "--template=", "--object-format=sha1"]);
    appendFileSync(join(draft, "config"), SETTINGS);
    writeFileSync(join(draft, "info", "attributes"), ATTRIBUTES);
    renameSync(draft, folder);
  } catch (error) {
    // Another process may have made it first.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
