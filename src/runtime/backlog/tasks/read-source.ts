import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { reasonOf } from "../../../text/usage-error.ts";
import { textOf } from "../../../workflow/load/read-text.ts";
import { refuse } from "./entry.ts";

const MOST_MIB = 16;

/** The text of a file or a pipe, with its lines ending in LF, and without the colours that a program may have printed. */
export async function readSource(source: string, stream: Readable): Promise<string> {
  const bytes = await getStreamAsBuffer(stream, { maxBuffer: MOST_MIB * 2 ** 20 }).catch((error: unknown) =>
    refuse(
      source,
      error instanceof MaxBufferError ? `it is over the limit of ${MOST_MIB} MiB` : reasonOf(error),
    ),
  );
  const read = textOf(bytes);
  return "text" in read ? stripVTControlCharacters(read.text) : refuse(source, `it ${read.problem}`);
}
