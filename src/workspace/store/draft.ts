// A file is replaced in one step: its new version is written beside it, and then takes its name.
import { closeSync, fchmodSync, fsyncSync, openSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { unlessAbsent } from "./disk.ts";
import { toBytes } from "./path-bytes.ts";
import { shortHash } from "./store.ts";

export type Content =
  | { link: Buffer }
  | {
      chunks: Iterable<Buffer> | AsyncIterable<Buffer>;
      /** Without them, the file gets those of any new file or program. */
      permissions: number | undefined;
      isProgram?: boolean;
    };

export const isDraft = (path: string): boolean => /(^|\/)\.harness-kit-draft-[0-9a-f]{24}(\/|$)/.test(path);

/** The name follows from the file's, so that the draft of a killed process can be found. */
export const draftOf = (file: string): Buffer =>
  toBytes(`${posix.dirname(file)}/.harness-kit-draft-${shortHash(toBytes(posix.basename(file)))}`);

export function removeDraft(file: string): void {
  unlessAbsent(() => rmSync(draftOf(file), { force: true }));
}

/** Puts a draft of `file` on the disk, for `use` to rename. A draft that is still there afterwards is removed. */
export async function withDraft<T>(file: string, content: Content, use: (draft: Buffer) => T): Promise<T> {
  const draft = draftOf(file);
  removeDraft(file);
  try {
    await write(draft, content);
    return use(draft);
  } finally {
    removeDraft(file);
  }
}

async function write(draft: Buffer, content: Content): Promise<void> {
  if ("link" in content) return symlinkSync(content.link, draft);
  const { chunks, permissions, isProgram } = content;
  const descriptor = openSync(draft, "wx", permissions ?? (isProgram ? 0o777 : 0o666));
  try {
    for await (const chunk of chunks) writeFileSync(descriptor, chunk);
    // The umask may have taken some away.
    if (permissions !== undefined) fchmodSync(descriptor, permissions);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
