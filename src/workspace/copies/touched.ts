// Which files have changed since a moment. It goes by their change times, which no program can set back.
import { execFile } from "node:child_process";
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { splitRecords } from "../store/path-bytes.ts";
import { Store } from "../store/store.ts";
import { namesBelow, statsOf } from "./mirror.ts";

/** The clock that stamps files moves in ticks, and can be this far behind. */
export const FILE_CLOCK_LAG_MS = 11;
/** Some file systems keep times no finer than this. */
export const COARSEST_TIME_MS = 2000;
/** A command line holds this many paths with room to spare. */
const MOST_PATHS = 500;

/**
 * The files, links and folders at or below `paths` that were touched after `since`. A folder is touched when an
 * entry comes or goes. `find` reads times several times as fast as Node does.
 */
export async function touchedSince(
  store: Store,
  top: string,
  paths: readonly string[],
  since: number,
): Promise<string[]> {
  const touched: string[] = [];
  const folders: string[] = [];
  function visit(path: string): void {
    const stats = statsOf(top, path);
    if (stats?.isDirectory() && path.isWellFormed()) return void folders.push(`./${path}`);
    if (stats && stats.ctimeMs > since) touched.push(path);
    // A name that is not UTF-8 cannot be an argument.
    if (stats?.isDirectory()) for (const name of namesBelow(top, path)) visit(`${path}/${name}`);
  }
  paths.forEach(visit);
  if (folders.length === 0) return touched;

  const stamp = store.scratch();
  writeFileSync(stamp, "");
  utimesSync(stamp, since / 1000, since / 1000);
  while (folders.length > 0) {
    const found = await find(top, [...folders.splice(0, MOST_PATHS), "-cnewer", stamp, "-print0"]);
    for (const path of splitRecords(found)) touched.push(path.slice("./".length));
  }
  rmSync(stamp);
  return touched;
}

/** It exits with 1 when a folder is unreadable or has just gone, and has listed the rest. */
const find = (cwd: string, args: string[]): Promise<Buffer> =>
  new Promise((done, fail) => {
    execFile("find", args, { cwd, encoding: "buffer", maxBuffer: Infinity }, (error, output) =>
      error && error.code !== 1 ? fail(error) : done(output),
    );
  });
