// Which of the files that git ignores a proof's copy may be lent, going by what they are.
import { basename, dirname, join } from "node:path";
import { isEnvFile } from "../../verify/secrets/recognize.ts";
import { isCargoBuild } from "../../workspace/copies/cargo-build.ts";
import { entriesOutside } from "../../workspace/copies/ignored-entries.ts";
import {
  isBuildOutput,
  isCache,
  isManifest,
  looksLikeSource,
  packageFolderOf,
} from "../../workspace/copies/ignored-kinds.ts";
import { namesBelow, statsOf } from "../../workspace/copies/mirror.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";

/** `packages` are always lent. `plain` is settings and data, `sources` is code, and `built` is build output. */
export type IgnoredKind = "packages" | "plain" | "sources" | "built";

export interface IgnoredEntry {
  /** From the top of the repository. */
  path: string;
  kind: IgnoredKind;
  /** The first of the files at and below it. Empty for packages. */
  files: string[];
}

const MOST_LISTED = 2000;

/** All but the caches. `tree` is a snapshot of the workspace as it is. */
export function ignoredEntries(workspace: Workspace, tree: Snapshot): IgnoredEntry[] {
  const { top, prefix } = workspace.place;
  const isLeftOut = (path: string): boolean =>
    basename(path) === ".git" || isCache(path) || path.endsWith(".tsbuildinfo") || isCargoBuild(top, path);
  // What lies beside a workspace in a subfolder is not part of the change.
  const isInstalled = (path: string): boolean =>
    !path.startsWith(prefix) ||
    (packageFolderOf(path) !== undefined && !isOwnVendorFolder(top, path)) ||
    isManifest(path) ||
    /(^|\/)(\.pnp\.[^/]*|\.yarn(\/.*)?|[^/]*\.egg-info)$/.test(path) ||
    statsOf(top, `${path}/pyvenv.cfg`) !== undefined;

  return entriesOutside(workspace, tree)
    .filter((path) => !isLeftOut(path))
    .toSorted()
    .map((path) => {
      if (isInstalled(path)) return { path, kind: "packages", files: [] };
      const files = filesBelow(top, path);
      const kind = isBuildOutput(path) ? "built" : files.some(looksLikeSource) ? "sources" : "plain";
      return { path, kind, files };
    });
}

/** Any other `vendor` was not filled by an installer, so another checkout cannot make it. */
const isOwnVendorFolder = (top: string, path: string): boolean =>
  basename(path) === "vendor" &&
  !["go.mod", "composer.json", "Gemfile"].some((name) => statsOf(top, join(dirname(path), name)));

function filesBelow(top: string, entry: string): string[] {
  const [files, queue] = [[] as string[], [entry]];
  for (const path of queue) {
    if (!statsOf(top, path)?.isDirectory()) files.push(path);
    else if (queue.length < MOST_LISTED && !isCache(path)) {
      for (const name of namesBelow(top, path).slice(0, MOST_LISTED)) queue.push(`${path}/${name}`);
    }
  }
  return files;
}

/** The word by which code would name a file: `lib/money.js` is `money`, and `lib/index.js` is `lib`. */
export const stemOf = (path: string): string =>
  basename(path.replace(/\/(index|__init__|mod)\.\w+$/, "")).replace(/(?<=.)\..*$/, "");

/** The ignored files that a text names, the likeliest first. */
export function filesNamedIn(text: string, entries: readonly IgnoredEntry[]): string[] {
  const words = new Set(text.split(/[^\p{L}\p{N}_-]+/u));
  const isNamed = (file: string): boolean =>
    isEnvFile(file) ? text.includes(basename(file)) : words.has(stemOf(file));
  const likelihood = (file: string): number =>
    file.split("/").filter((part) => words.has(stemOf(part))).length + Number(text.includes(file));
  return entries
    .flatMap(({ files }) => files.filter(isNamed))
    .toSorted((a, b) => likelihood(b) - likelihood(a));
}
