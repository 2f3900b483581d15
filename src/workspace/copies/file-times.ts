// Build tools go by times. A copy's sources must not seem older than they are beside the user's build output.
import { lutimesSync } from "node:fs";
import { locate } from "../store/disk.ts";
import { type Mirror, statsOf } from "./mirror.ts";

/**
 * Makes each file at least as new as its original. The user may have changed a file, built, and changed it back:
 * the copy's file is then right as it is, but the build output that it is given is not of that file.
 */
export function catchUpTimes({ from, to }: Mirror, paths: readonly string[]): void {
  for (const path of paths) {
    const [original, copied] = [statsOf(from, path), statsOf(to, path)];
    if (original && copied && original.mtimeMs - copied.mtimeMs >= 1) {
      lutimesSync(locate(to, path), copied.atimeMs / 1000, original.mtimeMs / 1000);
    }
  }
}
