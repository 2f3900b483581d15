import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, readlinkSync, readSync, type Stats } from "node:fs";
import { join } from "node:path";
import { constants, deflateSync, inflateSync } from "node:zlib";
import { writeAtomically } from "../../paths/write-atomically.ts";
import type { Git } from "../../process/git.ts";

type Kind = "blob" | "tree" | "commit";

/**
 * The store's git objects. Its own are all loose, and are read and written here, because a process for
 * each would cost more than the rest of a job. Blobs that the user has committed are borrowed, not copied.
 */
export class Objects {
  /** The blobs in the HEAD of the user's repositories, which their `git gc` will not remove. */
  committed: ReadonlySet<string> = new Set();
  readonly #folder: string;
  readonly #git: Git;

  /** `git` must see the borrowed objects. */
  constructor(folder: string, git: Git) {
    this.#folder = folder;
    this.#git = git;
  }

  owns(id: string): boolean {
    return existsSync(this.#file(id));
  }

  isSafe(id: string): boolean {
    return this.committed.has(id) || this.owns(id);
  }

  idOf(kind: Kind, content: Buffer): string {
    return createHash("sha1").update(header(kind, content.length)).update(content).digest("hex");
  }

  write(kind: Kind, content: Buffer): string {
    const id = this.idOf(kind, content);
    if (!this.isSafe(id)) this.#save(id, kind, content);
    return id;
  }

  /** Undefined when the object is borrowed or gone. */
  readOwn(id: string): Buffer | undefined {
    if (!this.owns(id)) return undefined;
    const object = inflateSync(readFileSync(this.#file(id)));
    return object.subarray(object.indexOf(0) + 1);
  }

  /** The size of one of its own objects, without unpacking the rest of it. */
  sizeOf(id: string): number {
    const [start = Buffer.of()] = readChunks(this.#file(id), 1024);
    const text = inflateSync(start, { finishFlush: constants.Z_SYNC_FLUSH }).toString("latin1");
    return Number(/\d+/.exec(text)?.[0]);
  }

  /** The id that a file or link on disk would have. It holds little of a large file in memory. */
  idOnDisk(file: Buffer, stats: Stats): string {
    if (stats.isSymbolicLink()) return this.idOf("blob", readlinkSync(file, "buffer"));
    const hash = createHash("sha1").update(header("blob", stats.size));
    for (const chunk of readChunks(file, Math.min(stats.size + 1, 1 << 20))) hash.update(chunk);
    return hash.digest("hex");
  }

  /** Copies borrowed objects in, so that they outlive a rewrite of the user's history. Skips any that are gone. */
  async own(ids: Iterable<string>): Promise<void> {
    const borrowed = [...new Set(ids)].filter((id) => !this.owns(id));
    if (borrowed.length === 0) return;
    const output = await this.#git(["cat-file", "--batch"], { input: `${borrowed.join("\n")}\n` });
    let at = 0;
    for (const id of borrowed) {
      const start = output.indexOf("\n", at) + 1;
      const [, kind, size] = output.toString("latin1", at, start - 1).split(" ");
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) this.#save(id, kind as Kind, output.subarray(start, at - 1));
    }
  }

  #file(id: string): string {
    return join(this.#folder, id.slice(0, 2), id.slice(2));
  }

  #save(id: string, kind: Kind, content: Buffer): void {
    const object = Buffer.concat([header(kind, content.length), content]);
    writeAtomically(this.#file(id), deflateSync(object, { level: 1 }));
  }
}

const header = (kind: Kind, size: number): Buffer => Buffer.from(`${kind} ${size}\0`);

/** Each chunk is valid only until the next is asked for. */
function* readChunks(file: string | Buffer, size: number): Generator<Buffer> {
  const descriptor = openSync(file, "r");
  try {
    const chunk = Buffer.alloc(size);
    for (let length; (length = readSync(descriptor, chunk)) > 0;) yield chunk.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export const lostContent = (path: string): Error =>
  new Error(`The saved version of ${path} was borrowed from a commit that the repository no longer has.`);
