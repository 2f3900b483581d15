import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { decodeText } from "../../text/text.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import type { Document } from "../../verify/input/document.ts";
import { namedDocument } from "../../verify/input/named.ts";
import { limits, mebibytes } from "../../verify/limits.ts";
import type { Options } from "./options.ts";

const TOO_LARGE = `it is over the limit of ${mebibytes(limits.fileBytes)}`;

/** The documents that the command line names. One that holds nothing to check has that as its problem. */
export async function namedDocuments(options: Options): Promise<Document[]> {
  const documents: Document[] = [];
  for (const path of await expand(options.inputs)) {
    guardInput(path, options);
    const name = path === "-" ? "<stdin>" : path;
    const bytes = await readInput(path).catch((error: unknown) => {
      throw new UsageError(`Cannot read ${name}: ${reasonOf(error)}. 0 claims checked.`);
    });
    const document = namedDocument(name, decodeText(bytes), options);
    documents.push(path === "-" ? { ...document, editable: false } : document);
  }
  return documents;
}

/** Refuses an `--output` that is also an input, which the report would destroy. */
function guardInput(path: string, { output }: Options): void {
  if (output === undefined || !existsSync(output) || !existsSync(path)) return;
  const [read, written] = [statSync(path), statSync(output)];
  if (read.isFile() && read.dev === written.dev && read.ino === written.ino) {
    throw new UsageError(`--output ${output} is also an input.`);
  }
}

async function expand(inputs: string[]): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const input of inputs) {
    // A name that exists is never a glob: `app/[id].md` is a file.
    if (!/[*?[{]/.test(input) || existsSync(input)) {
      paths.add(input);
      continue;
    }
    const { default: glob } = await import("fast-glob");
    const ignore = ["node_modules", ".git"]
      .filter((name) => !input.includes(name))
      .map((name) => `**/${name}/**`);
    const matches = await glob(input, { dot: true, ignore, followSymbolicLinks: false });
    if (matches.length === 0) throw new UsageError(`No file matches ${input}. 0 claims checked.`);
    for (const match of matches.sort()) paths.add(match);
  }
  return paths;
}

async function readInput(path: string): Promise<Uint8Array> {
  if (path === "-") return readStream(process.stdin);
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Error("it is a folder; name its files, or use --all");
  if (stats.size > limits.fileBytes) throw new Error(TOO_LARGE);
  return stats.isFile() ? readFileSync(path) : readStream(createReadStream(path));
}

export function readStream(stream: AsyncIterable<Buffer>): Promise<Uint8Array> {
  return getStreamAsBuffer(stream, { maxBuffer: limits.fileBytes }).catch((error: unknown) => {
    throw error instanceof MaxBufferError ? new Error(TOO_LARGE) : error;
  });
}
