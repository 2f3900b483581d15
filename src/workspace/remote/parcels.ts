// A parcel is a commit: its tree is a snapshot, and its message is JSON. So git carries both, and sends
// only the files that differ from the parent's.
import type { Store } from "../store/store.ts";
import { EMPTY_TREE, MODES } from "../store/trees.ts";
import type { Snapshot } from "../workspace.ts";

const SUBJECT = "harness-kit parcel";
const KNOWN_MODES = new Set<string>(Object.values(MODES));
const UNSAFE_NAME = /^(\.{0,2}|\.git)$|\//i;

export interface Parcel {
  parent: string | undefined;
  /** Null in a commit that only carries a snapshot. */
  content: unknown;
}

function writeCommit(store: Store, tree: Snapshot, parent: string | undefined, content: unknown): string {
  const person = `harness-kit <harness-kit@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
  const head = [`tree ${tree}`, parent && `parent ${parent}`, `author ${person}`, `committer ${person}`];
  const text = `${head.filter(Boolean).join("\n")}\n\n${SUBJECT}\n\n${JSON.stringify(content)}\n`;
  return store.objects.write("commit", Buffer.from(text));
}

/** `others` travel with it, each in a commit of its own between `parent` and the parcel. */
export function writeParcel(
  store: Store,
  { parent, content }: Parcel,
  tree: Snapshot,
  others: Iterable<Snapshot> = [],
): string {
  let last = parent;
  for (const other of new Set(others)) if (other !== tree) last = writeCommit(store, other, last, null);
  return writeCommit(store, tree, last, content);
}

/** Reads a parcel that has been fetched, and makes its tree a snapshot of the store. */
export async function readParcel(store: Store, commit: string, complete: Set<string>): Promise<Parcel> {
  await store.objects.own([commit]);
  const text = store.objects.readOwn(commit)?.toString() ?? "";
  const [, tree, parent, json] =
    /^tree (\w{40})\n(?:parent (\w{40})\n)?.*?\n\n.*?\n\n(.*)$/s.exec(text) ?? [];
  if (tree === undefined || json === undefined) throw new Error(`The git remote has no parcel ${commit}.`);
  await adopt(store, tree, complete);
  return { parent, content: JSON.parse(json) };
}

/** A fetch leaves out what can be borrowed, and the store must hold every tree itself. */
async function adopt({ objects, trees }: Store, top: string, complete: Set<string>): Promise<void> {
  const seen = new Set([EMPTY_TREE]);
  const isNew = (tree: string): boolean => !complete.has(tree) && !seen.has(tree) && Boolean(seen.add(tree));
  for (let level = [top].filter(isNew); level.length > 0;) {
    await objects.own(level);
    const entries = level.flatMap((tree) => [...trees.list(tree)]);
    const [unsafe] =
      entries.find(([name, { mode }]) => UNSAFE_NAME.test(name) || !KNOWN_MODES.has(mode)) ?? [];
    if (unsafe !== undefined) {
      throw new Error(`A tree from the git remote holds ${JSON.stringify(unsafe)}, which no snapshot can.`);
    }
    level = entries.flatMap(([, { mode, id }]) => (mode === MODES.folder && isNew(id) ? [id] : []));
  }
  for (const tree of seen) complete.add(tree);
}
