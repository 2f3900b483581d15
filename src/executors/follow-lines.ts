import { closeSync, openSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { lineSplitter } from "../process/output.ts";

/**
 * Follows a file that another program appends to. Each call of the result passes on the lines that are new.
 * A file that cannot be found or read has none, and is looked for again at the next call.
 */
export function followLines(find: () => string | undefined, onLine: (line: string) => void): () => void {
  const decoder = new StringDecoder("utf8");
  const lines = lineSplitter(onLine);
  const chunk = Buffer.alloc(256 * 1024);
  let path: string | undefined;
  let position = 0;

  return () => {
    let file: number | undefined;
    try {
      path ??= find();
      if (path === undefined) return;
      file = openSync(path, "r");
      for (let size; (size = readSync(file, chunk, { position })) > 0; position += size) {
        lines.write(decoder.write(chunk.subarray(0, size)));
      }
    } catch {
      path = undefined;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  };
}
