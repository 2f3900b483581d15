// What becomes of an accepted job's work on files that git ignores.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { JobScope } from "../journal/events/job-events.ts";
import { isAtOrBelow } from "../paths/paths.ts";
import { formatList } from "../text/format.ts";
import { placeAdditions, readAdditions } from "../workspace/copies/additions.ts";
import {
  coverageReports,
  isBuildOutput,
  looksLikeSource,
  packageFolderOf,
} from "../workspace/copies/ignored-kinds.ts";
import { removeTree } from "../paths/remove-tree.ts";
import { createScope, scopeFromTop } from "../workspace/scope.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Site } from "./files.ts";

/** Brings an accepted job's new ignored files, and the packages that it installed, to the user's own files. */
export async function landAdditions(
  { workspace, record }: Site,
  folder: string,
  scope: JobScope,
): Promise<void> {
  if (!existsSync(folder)) return;
  const isInScope = scopeFromTop(workspace.place, createScope(scope.write, scope));
  // Running the tests leaves such a report. It is the job's work only if the scope names it.
  const reports = coverageReports(readAdditions(folder).files).filter(
    (report) => !scope.write.some((glob) => glob.split("/").includes(posix.basename(report))),
  );
  const isWork = (path: string): boolean => !reports.some((report) => isAtOrBelow(path, report));
  const { files, packages, left, savedIn } = await placeAdditions(
    folder,
    workspace,
    (text) => text,
    (path) => isInScope(path) && isWork(path),
  );
  const missed = left.filter(isWork).filter((path) => !isBuildOutput(path) || packageFolderOf(path));
  noteLeftBehind({ workspace, record }, folder, missed);
  if (missed.length === 0) await removeTree(folder);

  const sources = files.filter(looksLikeSource);
  if (sources.length > 0) {
    record({
      type: "notice",
      code: "IGNORED_SOURCE",
      text: `Git ignores ${shown(workspace, sources)}, which the job made, and will not commit that.`,
    });
  }
  if (packages.length > 0) {
    const replaced = savedIn ? ` What you had is in ${savedIn}.` : "";
    // An installer's records and scripts would crowd out the packages.
    const named = packages.filter((path) => !path.includes("node_modules/."));
    record({
      type: "notice",
      code: "INSTALLED",
      text: `Your installed packages are now as the job left them${named.length > 0 ? `: ${shown(workspace, named)}` : ""}.${replaced}`,
    });
  }
}

/** The checks may have passed thanks to these, so the user is told that they did not arrive. */
export function noteLeftBehind({ workspace, record }: Site, folder: string, paths: readonly string[]): void {
  const text = `Git ignores ${shown(workspace, paths)}, which the job wrote. That did not land, and is saved in ${join(folder, "files")}.`;
  if (paths.length > 0) record({ type: "notice", code: "NOT_LANDED", text });
}

const shown = ({ place }: Workspace, paths: readonly string[]): string =>
  formatList(paths.map((path) => posix.relative(place.prefix, path)));
