// Tells the files that a run wrote from those that were there already.
import { statSync } from "node:fs";
import { relative } from "node:path";
import fastGlob from "fast-glob";
import { COARSEST_TIME_MS } from "../../../workspace/copies/touched.ts";
import { LARGEST_REPORT, type RunSite, UnreadableReport } from "../runner.ts";

export function filesMatching({ root }: RunSite, globs: readonly string[]): string[] {
  const ignore = ["**/node_modules/**", "**/.git/**"];
  const options = { cwd: root, absolute: true, dot: true, suppressErrors: true, followSymbolicLinks: false };
  return fastGlob.sync([...globs], { ...options, ignore }).toSorted();
}

const stampOf = (file: string): bigint => statSync(file, { bigint: true }).ctimeNs;

/** Call it before the run. Times alone cannot tell, since a copy is filled just before its run starts. */
export function noteFiles(site: RunSite, globs: readonly string[]): (file: string) => boolean {
  const earlier = new Map(filesMatching(site, globs).map((file) => [file, stampOf(file)]));
  return (file) =>
    earlier.get(file) !== stampOf(file) && statSync(file).mtimeMs >= site.startedAt - COARSEST_TIME_MS;
}

/** What is wrong with a report, in words that follow its name. */
export class ReportFault extends Error {}

/** Reads each file with `read`, and names the file in any fault. */
export async function readEach(
  { root }: RunSite,
  files: readonly string[],
  read: (file: string) => Promise<void>,
): Promise<void> {
  const unreadable = (file: string, why: string): Error =>
    new UnreadableReport(`The report ${relative(root, file)} ${why}`);
  let size = 0;
  for (const file of files) {
    size += statSync(file).size;
    if (size > LARGEST_REPORT) {
      throw unreadable(file, `takes the run's reports over the limit of ${LARGEST_REPORT / 2 ** 20} MiB.`);
    }
  }
  for (const file of files) {
    await read(file).catch((error: unknown) => {
      if (error instanceof ReportFault) throw unreadable(file, error.message);
      const { syscall, code } = error as NodeJS.ErrnoException;
      throw syscall ? unreadable(file, `cannot be read: ${code}.`) : error;
    });
  }
}
