import { realpathSync } from "node:fs";
import { isAbsolute, posix, relative } from "node:path";
import type { Failure } from "../check.ts";
import { limits, mebibytes } from "../limits.ts";

/** Why a path gave no bytes. */
export type Refusal = "missing" | "outside" | "folder" | "special" | "large" | "denied" | "submodule";

/** `target` is where the bytes really are, once links are followed. */
export type FileRead = { path: string } & ({ bytes: Uint8Array; target: string } | { refusal: Refusal });

/** One state of a workspace: the disk, git's index or a tree. Paths are relative to `root`, with `/`. */
export interface Files {
  /** The absolute path of the workspace. */
  readonly root: string;
  /** Gives each path once, in any order, and holds only one file in memory at a time. */
  read(paths: readonly string[]): AsyncIterable<FileRead> | Iterable<FileRead>;
  /** Every file that git does not ignore. */
  list(): Promise<string[]>;
  /** Those of these files that git ignores, whose contents must stay out of reports. */
  ignored(paths: readonly string[]): Promise<Set<string>>;
}

/** Whether a normalised relative path leaves the workspace or enters git's own folder. */
export const isOutside = (path: string): boolean => /^\.\.(\/|$)|^\/|^[a-z]:\/|(^|\/)\.git(\/|$)/i.test(path);

/** A path as a claim spells it, made relative to the workspace. It may still be `isOutside`. */
export function workspacePath(root: string, spelled: string): string {
  const path = posix.normalize(spelled.replaceAll("\\", "/"));
  if (!isAbsolute(path)) return path;
  const from = (folder: string): string => relative(folder, path).replaceAll("\\", "/") || ".";
  if (!isOutside(from(root))) return from(root);
  try {
    // A workspace that is reached through a link has two absolute names.
    return isOutside(from(realpathSync(root))) ? path : from(realpathSync(root));
  } catch {
    return path;
  }
}

export const refusals: Record<Refusal | "binary", Failure> = {
  missing: { code: "FILE_MISSING", error: "There is no such file." },
  outside: {
    code: "OUTSIDE_WORKSPACE",
    error: "The path, or a link on it, leaves the workspace or enters .git.",
  },
  folder: { code: "UNREADABLE", error: "This is a folder, not a file." },
  special: { code: "UNREADABLE", error: "This is a pipe, socket or device, not a file." },
  large: { code: "UNREADABLE", error: `The file is over the limit of ${mebibytes(limits.fileBytes)}.` },
  denied: { code: "UNREADABLE", error: "The system does not let this file be read." },
  submodule: { code: "UNREADABLE", error: "The file is in a submodule whose commit is not checked out." },
  binary: { code: "UNREADABLE", error: "This is a binary file, not text." },
};
