import { createHash } from "node:crypto";
import {
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
} from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { constants, createInflate, deflateSync, inflateSync } from "node:zlib";
import { flush } from "../../paths/flush.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import type { Git } from "../../process/git.ts";

type Kind = "blob" | "tree" | "commit";

/** How much content is held in memory at once. A single borrowed blob may be larger. */
const MOST_BYTES = 32 << 20;

/** Up to this many blobs are copied in without a process to ask for their sizes first. */
const FEW_BLOBS = 16;

/**
 * The store's git objects. Its own are all loose, and are read and written here, because a process for
 * each would cost more than the rest of a job. Blobs that the user has committed are borrowed, not copied.
 */
export class Objects {
  /** The blobs in the HEAD of the user's repositories, which their `git gc` will not remove. */
  committed: ReadonlySet<string> = new Set();
  readonly #folder: string;
  readonly #overflow: string | undefined;
  readonly #git: Git;
  readonly #flushed = new Set<string>();

  /** `git` must see the borrowed objects. With `overflow`, new objects go there and `folder` is only read. */
  constructor(folder: string, git: Git, overflow?: string) {
    this.#overflow = overflow;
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

  /** The content of one of its own objects, in pieces if it is large. */
  async *chunksOf(id: string): AsyncGenerator<Buffer> {
    const size = this.sizeOf(id);
    const whole = size <= MOST_BYTES && this.readOwn(id);
    if (whole) return yield whole;
    let skip = header("blob", size).length;
    // A failure of either stream is thrown by the loop.
    const chunks = pipeline(
      createReadStream(this.#file(id)),
      createInflate({ chunkSize: 1 << 20 }),
      () => {},
    );
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      yield chunk.subarray(skip);
      skip = Math.max(0, skip - chunk.length);
    }
  }

  /** Puts its own objects on the disk, so that they outlast a power cut. */
  async flush(ids: readonly string[]): Promise<void> {
    const files = ids.filter((id) => !this.#flushed.has(id)).map((id) => this.#file(id));
    if (files.length > 0) await flush(new Set([...files, ...files.map(dirname), this.#folder]));
    for (const id of ids) this.#flushed.add(id);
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
    const batches = borrowed.length <= FEW_BLOBS ? [borrowed] : await this.#inBatches(borrowed);
    for (const batch of batches) await this.#copyIn(batch);
  }

  async #inBatches(ids: readonly string[]): Promise<string[][]> {
    const sizes = await this.#git(["cat-file", "--batch-check"], { input: `${ids.join("\n")}\n` });
    const batches: string[][] = [];
    let bytes = Infinity;
    for (const [id = "", , size] of sizes
      .toString()
      .split("\n")
      .map((row) => row.split(" "))) {
      if (size === undefined) continue;
      bytes += Number(size);
      if (bytes <= MOST_BYTES) batches.at(-1)?.push(id);
      else {
        batches.push([id]);
        bytes = Number(size);
      }
    }
    return batches;
  }

  async #copyIn(borrowed: readonly string[]): Promise<void> {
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
    const name = join(id.slice(0, 2), id.slice(2));
    const file = join(this.#folder, name);
    return this.#overflow === undefined || existsSync(file) ? file : join(this.#overflow, name);
  }

  #save(id: string, kind: Kind, content: Buffer): void {
    const object = Buffer.concat([header(kind, content.length), content]);
    writeAtomically(this.#file(id), deflateSync(object, { level: 1 }));
    this.#flushed.delete(id);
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
