import { type Entry, Listing, MODES } from "./listing.ts";
import type { Objects } from "./objects.ts";

export { type Entry, MODES };
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/** What each path becomes. Undefined removes it. */
export type Edits = Map<string, Entry | undefined>;

export interface Difference {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

const CACHED_LISTINGS = 256;

export const isSameEntry = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

/** The blobs on both sides. */
export const blobsOf = (differences: readonly Difference[]): string[] =>
  differences.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());

const asLeaf = (entry: Entry | undefined): Entry | undefined =>
  entry?.mode === MODES.folder ? undefined : entry;

const asTree = (entry: Entry | undefined): string => (entry?.mode === MODES.folder ? entry.id : EMPTY_TREE);

/** Reads, compares and edits git trees. Each costs only as much as the folders that it touches. */
export class Trees {
  readonly #objects: Objects;
  readonly #listings = new Map<string, Listing>();

  constructor(objects: Objects) {
    this.#objects = objects;
  }

  list(tree: string): Listing {
    if (tree === EMPTY_TREE) return Listing.empty;
    const cached = this.#listings.get(tree);
    if (cached) return cached;
    const content = this.#objects.readOwn(tree);
    if (!content) throw new Error(`The snapshot that holds ${tree} is no longer stored. Was it pruned?`);
    return this.#remember(tree, Listing.parse(content));
  }

  /** The file, link or folder at `path`. */
  find(tree: string, path: string): Entry | undefined {
    let entry: Entry | undefined = { mode: MODES.folder, id: tree };
    for (const name of path.split("/")) entry = this.list(asTree(entry)).get(name);
    return entry;
  }

  /** The file or link at `path`. */
  leaf(tree: string, path: string): Entry | undefined {
    return asLeaf(this.find(tree, path));
  }

  /** The files and links that differ, by path. */
  compare(from: string, to: string): Difference[] {
    const found: Difference[] = [];
    const visit = (folder: string, left: string, right: string): void => {
      if (left === right) return;
      const [old, current] = [this.list(left), this.list(right)];
      for (const name of old.namesThatDiffer(current)) {
        const [was, is] = [old.get(name), current.get(name)];
        const [before, after] = [asLeaf(was), asLeaf(is)];
        if (!isSameEntry(before, after)) found.push({ path: folder + name, before, after });
        visit(`${folder}${name}/`, asTree(was), asTree(is));
      }
    };
    visit("", from, to);
    return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** A file that is set replaces a folder of its name, and the reverse. Removing a file spares a folder. */
  edit(tree: string, edits: ReadonlyMap<string, Entry | undefined>): string {
    if (edits.size === 0) return tree;
    const old = this.list(tree);
    const changes: Edits = new Map();
    const below = new Map<string, Edits>();
    for (const [path, entry] of edits) {
      const slash = path.indexOf("/");
      if (slash !== -1) {
        const name = path.slice(0, slash);
        below.set(name, (below.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
      } else if (entry) changes.set(path, entry);
      else if (asLeaf(old.get(path))) changes.set(path, undefined);
    }
    for (const [name, inner] of below) {
      const entry = (changes.has(name) ? changes : old).get(name);
      const id = this.edit(asTree(entry), inner);
      if (id !== EMPTY_TREE) changes.set(name, { mode: MODES.folder, id });
      else if (!asLeaf(entry)) changes.set(name, undefined);
    }
    const listing = old.with(changes);
    if (listing.size === 0) return EMPTY_TREE;
    const id = this.#objects.write("tree", listing.format());
    this.#remember(id, listing);
    return id;
  }

  #remember(tree: string, listing: Listing): Listing {
    if (this.#listings.size >= CACHED_LISTINGS) this.#listings.clear();
    this.#listings.set(tree, listing);
    return listing;
  }
}
