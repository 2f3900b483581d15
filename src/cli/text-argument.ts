import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { decodeText } from "../text/text.ts";
import { UsageError } from "../text/usage-error.ts";

const MOST_BYTES = 16 * 1024 * 1024;

/** `-` means standard input, for text that is too long to be an argument. */
export async function textArgument(argument: string): Promise<string> {
  if (argument !== "-") return argument;
  const bytes = await getStreamAsBuffer(process.stdin, { maxBuffer: MOST_BYTES }).catch((error: unknown) => {
    throw error instanceof MaxBufferError
      ? new UsageError("The text on standard input is over the limit of 16 MiB.")
      : error;
  });
  return decodeText(bytes);
}
