import { posix } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { records } from "../../process/git.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { decodeText } from "../../text/text.ts";
import { type Blob, readBlobs } from "./blobs.ts";
import { isOutside, type Refusal, workspacePath } from "./files.ts";

const LINK = "120000";
const SUBMODULE = "160000";
const MOST_LINKS = 40;

/** The output of `git ls-tree -r` or `git ls-files --stage`. */
export interface Listing {
  /** All paths, or those whose end matches a pattern. */
  paths(ending?: RegExp): string[];
  links: string[];
  /** Each one's path, and the commit that it is at. */
  submodules(): { path: string; id: string }[];
  /** A path's line, which begins with its mode. */
  get(path: string): string | undefined;
}

/** In a submodule, `id` names the commit that the submodule is at. */
export interface Resolved extends Blob {
  submodule?: string;
}

const lineAt = (output: string, offset: number): string =>
  output.slice(output.lastIndexOf("\0", offset) + 1, output.indexOf("\0", offset));
const pathOf = (line: string): string => line.slice(line.indexOf("\t") + 1);
const idOf = (line: string): string => /[0-9a-f]{40,}/.exec(line)?.[0] ?? "";

/** Works on the output as it is: a hook looks up a few hundred of what may be a million lines. */
export function listingOf(output: string): Listing {
  const linesAt = (pattern: string): string[] =>
    Array.from(output.matchAll(new RegExp(pattern, "g")), ({ index }) => lineAt(output, index));
  const withMode = (mode: string): string[] => linesAt(`${mode} (?<=(?:^|\0)${mode} )`);
  let byPath: Map<string, string> | undefined;
  return {
    paths: (ending) => (ending ? linesAt(`(?:${ending.source})\0`) : records(output)).map(pathOf),
    links: withMode(LINK).map(pathOf),
    submodules: () => withMode(SUBMODULE).map((line) => ({ path: pathOf(line), id: idOf(line) })),
    get: (path) =>
      bisect(output, path) ??
      (byPath ??= new Map(records(output).map((line) => [pathOf(line), line]))).get(path),
  };
}

/** Git orders paths by their bytes, which is nearly how strings compare. So a miss here is not final. */
function bisect(output: string, path: string): string | undefined {
  let low = 0;
  let high = output.length - 1;
  while (low < high) {
    const start = output.lastIndexOf("\0", ((low + high) >>> 1) - 1) + 1;
    const line = lineAt(output, start);
    const found = pathOf(line);
    if (found === path) return line;
    if (found < path) low = start + line.length + 1;
    else high = start - 1;
  }
  return undefined;
}

/** Follows links as the system would, but inside the listing. */
export function resolver(
  root: string,
  place: LaunchOptions,
  listing: Listing,
): (path: string) => Promise<Resolved | Refusal> {
  let links: Map<string, string> | undefined;
  let folders: Set<string> | undefined;
  return async (path) => {
    let target = path;
    for (let followed = 0; followed < MOST_LINKS; followed += 1) {
      if (isOutside(target)) return "outside";
      const entry = listing.get(target) ? target : foldersAbove(target).find((parent) => listing.get(parent));
      const line = listing.get(entry ?? "");
      if (entry === undefined || line === undefined) {
        folders ??= new Set([".", ...listing.paths().flatMap(foldersAbove)]);
        return folders.has(target.replace(/\/$/, "")) ? "folder" : "missing";
      }
      if (line.startsWith(SUBMODULE)) {
        return entry === target ? "folder" : { path, target, id: idOf(line), submodule: entry };
      }
      if (!line.startsWith(LINK)) return entry === target ? { path, target, id: idOf(line) } : "missing";
      links ??= await readLinks(place, listing);
      const link = links.get(entry) ?? "";
      const base = posix.isAbsolute(link) ? link : posix.join(posix.dirname(entry), link);
      target = workspacePath(root, base + target.slice(entry.length));
    }
    return "missing";
  };
}

async function readLinks(place: LaunchOptions, listing: Listing): Promise<Map<string, string>> {
  const found = listing.links.map((path) => ({ path, target: path, id: idOf(listing.get(path) ?? "") }));
  const links = new Map<string, string>();
  for await (const read of readBlobs(place, found)) {
    links.set(read.path, "bytes" in read ? decodeText(read.bytes) : "/");
  }
  return links;
}
