import { existsSync } from "node:fs";
import { join } from "node:path";
import { GitError, gitText } from "../../process/git.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { readBlobs } from "./blobs.ts";
import { discovering } from "./discovery.ts";
import type { FileRead, Files } from "./files.ts";
import { type Listing, listingOf, type Resolved, resolver } from "./listing.ts";

/** Files that git holds. */
export interface StoredFiles extends Files {
  /** Its own paths, not those in submodules. With a pattern, only those that end in it, which is much quicker. */
  own(ending?: RegExp): Promise<string[]>;
  /** The paths that are symbolic links. */
  links(): Promise<string[]>;
}

/**
 * The files of a commit or tree. `root` is the workspace that the tree is a picture of. Git runs there
 * unless `place` says otherwise; in a subfolder of a repository, only that subfolder is seen.
 */
export function treeFiles(root: string, treeish: string, place: LaunchOptions = { cwd: root }): StoredFiles {
  return storedFiles(root, place, ["ls-tree", "-r", "-z", "--end-of-options", treeish]);
}

/** The files in git's index, at and below the folder where git runs. */
export function indexFiles(place: LaunchOptions): StoredFiles {
  return storedFiles(place.cwd, place, ["ls-files", "--stage", "-z"]);
}

function storedFiles(root: string, place: LaunchOptions, listCommand: string[]): StoredFiles {
  let loading: Promise<Listing> | undefined;
  const listed = (): Promise<Listing> => (loading ??= gitText(place, listCommand).then(listingOf));
  let resolve: ReturnType<typeof resolver> | undefined;

  async function* read(paths: readonly string[]): AsyncGenerator<FileRead> {
    resolve ??= resolver(root, place, await listed());
    const bySubmodule = new Map<string | undefined, Resolved[]>();
    for (const path of paths) {
      const resolved = await resolve(path);
      if (typeof resolved === "string") yield { path, refusal: resolved };
      else if (!bySubmodule.get(resolved.submodule)?.push(resolved)) {
        bySubmodule.set(resolved.submodule, [resolved]);
      }
    }
    for (const [submodule, found] of bySubmodule) {
      yield* submodule === undefined ? readBlobs(place, found) : readSubmodule(root, submodule, found);
    }
  }

  async function list(): Promise<string[]> {
    const listing = await listed();
    const inside = new Map<string, string[]>();
    for (const { path, id } of listing.submodules()) {
      const names = (await (await submoduleFiles(root, path, id))?.list()) ?? [];
      inside.set(
        path,
        names.map((name) => `${path}/${name}`),
      );
    }
    return listing.paths().flatMap((path) => inside.get(path) ?? path);
  }

  return {
    root,
    read,
    list,
    own: async (ending) => (await listed()).paths(ending),
    // Ignore rules do not apply to what git already holds.
    ignored: () => Promise.resolve(new Set()),
    links: async () => (await listed()).links,
  };
}

/** Nothing, if the submodule is not checked out or lacks that commit. */
async function submoduleFiles(root: string, submodule: string, commit: string): Promise<Files | undefined> {
  const folder = join(root, submodule);
  if (!existsSync(join(folder, ".git"))) return undefined;
  const files = treeFiles(folder, commit, discovering(folder));
  try {
    await files.own();
    return files;
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

async function* readSubmodule(root: string, submodule: string, found: Resolved[]): AsyncGenerator<FileRead> {
  const files = await submoduleFiles(root, submodule, found[0]?.id ?? "");
  if (!files) return yield* found.map(({ path }) => ({ path, refusal: "submodule" as const }));
  const byInnerPath = new Map<string, Resolved[]>();
  for (const file of found) {
    const inner = file.target.slice(submodule.length + 1);
    byInnerPath.set(inner, [...(byInnerPath.get(inner) ?? []), file]);
  }
  for await (const read of files.read([...byInnerPath.keys()])) {
    for (const { path, target } of byInnerPath.get(read.path) ?? []) {
      yield "bytes" in read ? { path, target, bytes: read.bytes } : { path, refusal: read.refusal };
    }
  }
}
