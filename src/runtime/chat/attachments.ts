// The files that a person's message names with `@`, which go to the worker with it.
import { isFile, numbered } from "../../job/context-files.ts";
import { decodeText } from "../../text/text.ts";
import { type Files, refusals, workspacePath } from "../../verify/files/files.ts";

/** A message is never compacted, so this must leave room in a small context window. */
const MOST_BYTES = 50_000;

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]{1,300})"|(\S{1,300}))/g;
/** Line numbers and punctuation after a name, as in `(see @src/a.ts:12-14).` */
const TAIL = /(:[\d:-]+|'s)?[.,;:!?)]*$/;

/** A name that is no file, such as `@types/node`, is only text. */
function mentioned(root: string, message: string): string[] {
  const names = new Set(Array.from(message.matchAll(MENTION), ([, quoted, bare = ""]) => quoted ?? bare));
  const paths = [...names]
    .flatMap((name) => [name, name.replace(TAIL, "")].find((each) => isFile(root, each)) ?? [])
    .map((name) => workspacePath(root, name));
  return [...new Set(paths)];
}

/** `text` follows the message in the prompt. `notices` tell the person of each file that was left out. */
export async function attachments(
  files: Files,
  message: string,
): Promise<{ text: string; notices: string[] }> {
  const parts: string[] = [];
  const notices: string[] = [];
  let room = MOST_BYTES;

  for await (const file of files.read(mentioned(files.root, message))) {
    const leaveOut = (why: string): void => void notices.push(`${file.path} is not attached. ${why}`);
    if ("refusal" in file) leaveOut(refusals[file.refusal].error);
    else if (file.bytes.length > room) leaveOut(`A message takes ${MOST_BYTES / 1000} KB of files.`);
    // Pasted text may name a file of secrets, or a link to one.
    else if ((await files.ignored([file.target])).size > 0) leaveOut("Git ignores it.");
    else {
      const text = decodeText(file.bytes);
      if (text.includes("\0")) leaveOut(refusals.binary.error);
      else {
        parts.push(numbered(file.path, text));
        room -= file.bytes.length;
      }
    }
  }
  const lead = "\n\nThe files that this message names are below. They count as read with a tool.\n\n";
  return { text: parts.length > 0 ? lead + parts.join("\n\n") : "", notices };
}
