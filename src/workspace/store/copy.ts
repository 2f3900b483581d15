import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
} from "node:fs";
import { dirname } from "node:path";
import { toBytes, toText } from "./path-bytes.ts";

/** The names in a folder, UTF-8 or not. */
export function namesIn(folder: string): string[] {
  const names = readdirSync(toBytes(folder));
  return names.some((name) => name.includes("\ufffd"))
    ? readdirSync(toBytes(folder), "buffer").map(toText)
    : names;
}

/**
 * Copies a file, link or folder, and leaves alone whatever is at `to` already. Pipes and sockets hold nothing,
 * and are passed over. Node's own `cp` cannot reach a name that is not UTF-8.
 */
export function copyMissing(from: string, to: string): void {
  const [source, target] = [toBytes(from), toBytes(to)];
  const stats = lstatSync(source);
  const present = lstatSync(target, { throwIfNoEntry: false });
  if (present && !(present.isDirectory() && stats.isDirectory())) return;

  mkdirSync(toBytes(dirname(to)), { recursive: true });
  if (stats.isFile()) copyFileSync(source, target, constants.COPYFILE_FICLONE);
  else if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source, "buffer"), target);
  else if (stats.isDirectory()) {
    if (!present) mkdirSync(target);
    for (const name of namesIn(from)) copyMissing(`${from}/${name}`, `${to}/${name}`);
    if (!present) chmodSync(target, stats.mode);
  }
}
