import type { Objects } from "./objects.ts";
import { toBytes, toText } from "./path-bytes.ts";

export const MODES = { file: "100644", program: "100755", link: "120000", folder: "40000" } as const;
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export interface Entry {
  mode: string;
  id: string;
}

/** What each path becomes. Undefined removes it. */
export type Edits = Map<string, Entry | undefined>;

export interface Difference {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

type Listing = ReadonlyMap<string, Entry>;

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
    if (tree === EMPTY_TREE) return new Map();
    const cached = this.#listings.get(tree);
    if (cached) return cached;
    const content = this.#objects.readOwn(tree);
    if (!content) throw new Error(`The snapshot that holds ${tree} is no longer stored. Was it pruned?`);
    return this.#remember(tree, parseTree(content));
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
      for (const name of new Set([...old.keys(), ...current.keys()])) {
        const [before, after] = [asLeaf(old.get(name)), asLeaf(current.get(name))];
        if (!isSameEntry(before, after)) found.push({ path: folder + name, before, after });
        visit(`${folder}${name}/`, asTree(old.get(name)), asTree(current.get(name)));
      }
    };
    visit("", from, to);
    return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** A file that is set replaces a folder of its name, and the reverse. Removing a file spares a folder. */
  edit(tree: string, edits: ReadonlyMap<string, Entry | undefined>): string {
    if (edits.size === 0) return tree;
    const listing = new Map(this.list(tree));
    const below = new Map<string, Edits>();
    for (const [path, entry] of edits) {
      const slash = path.indexOf("/");
      if (slash !== -1) {
        const name = path.slice(0, slash);
        below.set(name, (below.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
      } else if (entry) listing.set(path, entry);
      else if (asLeaf(listing.get(path))) listing.delete(path);
    }
    for (const [name, inner] of below) {
      const id = this.edit(asTree(listing.get(name)), inner);
      if (id !== EMPTY_TREE) listing.set(name, { mode: MODES.folder, id });
      else if (!asLeaf(listing.get(name))) listing.delete(name);
    }
    if (listing.size === 0) return EMPTY_TREE;
    const id = this.#objects.write("tree", formatTree(listing));
    this.#remember(id, listing);
    return id;
  }

  #remember(tree: string, listing: Listing): Listing {
    if (this.#listings.size >= CACHED_LISTINGS) this.#listings.clear();
    this.#listings.set(tree, listing);
    return listing;
  }
}

const ID_BYTES = 20;

function parseTree(content: Buffer): Listing {
  const listing = new Map<string, Entry>();
  for (let at = 0; at < content.length;) {
    const space = content.indexOf(" ", at);
    const end = content.indexOf(0, space);
    const mode = content.toString("latin1", at, space);
    at = end + 1 + ID_BYTES;
    listing.set(toText(content.subarray(space + 1, end)), { mode, id: content.toString("hex", end + 1, at) });
  }
  return listing;
}

function formatTree(listing: Listing): Buffer {
  const rows = Array.from(listing, ([text, { mode, id }]) => {
    const name = /^[ -~]*$/.test(text) ? text : toBytes(text).toString("latin1");
    // Git orders by bytes, and a folder as if its name ended in a slash.
    return { order: mode === MODES.folder ? `${name}/` : name, head: `${mode} ${name}\0`, id };
  }).sort((a, b) => (a.order < b.order ? -1 : 1));
  const content = Buffer.alloc(rows.reduce((size, row) => size + row.head.length + ID_BYTES, 0));
  let at = 0;
  for (const { head, id } of rows) {
    at += content.write(head, at, "latin1");
    at += content.write(id, at, "hex");
  }
  return content;
}
