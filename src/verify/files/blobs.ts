import { GitError, startGit } from "../../process/git.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { limits } from "../limits.ts";
import type { FileRead } from "./files.ts";

/** A blob to read, and the path to give it under. */
export interface Blob {
  id: string;
  path: string;
  target: string;
}

/** Reads blobs, in order, with one git process. */
export async function* readBlobs(place: LaunchOptions, blobs: Blob[]): AsyncGenerator<FileRead> {
  if (blobs.length === 0) return;
  const input = blobs.map(({ id }) => `${id}\n`).join("");
  const { child, ended } = startGit(["cat-file", "--batch", "--buffer"], { ...place, input });
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let neededBytes = 0;
  let given = 0;
  try {
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      pending.push(chunk);
      pendingBytes += chunk.length;
      if (pendingBytes < neededBytes) continue;

      // Each record is "ID blob SIZE", a newline, the bytes and another newline.
      let rest = Buffer.concat(pending);
      for (neededBytes = 0; rest.includes(10); neededBytes = 0) {
        const { path = "", target = "" } = blobs[given] ?? {};
        const start = rest.indexOf(10) + 1;
        const header = rest.toString("latin1", 0, start - 1);
        const size = Number(header.split(" ")[2]);
        if (Number.isNaN(size)) throw new GitError(["cat-file"], `cannot read ${path}: ${header}`);
        if (size > limits.fileBytes) {
          // Starting again after this blob is quicker than letting git unpack it.
          child.kill();
          yield { path, refusal: "large" };
          return yield* readBlobs(place, blobs.slice(given + 1));
        }
        neededBytes = start + size + 1;
        if (rest.length < neededBytes) break;
        given += 1;
        yield { path, target, bytes: rest.subarray(start, start + size) };
        rest = rest.subarray(neededBytes);
      }
      pending = [rest];
      pendingBytes = rest.length;
    }
    if (given < blobs.length) throw (await ended) ?? new GitError(["cat-file"], "its output was cut short");
  } finally {
    child.kill();
  }
}
