import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import type { UserRepository } from "../scan/user-repository.ts";
import { namesIn } from "../store/copy.ts";
import { isStorable, pathInside, readStorable, unlessAbsent } from "../store/disk.ts";
import { withDraft } from "../store/draft.ts";
import { splitRecords, toBytes } from "../store/path-bytes.ts";
import { shortHash, type Store } from "../store/store.ts";
import type { Workspace } from "../workspace.ts";
import { isLfsSetUp } from "./lfs.ts";

/** The parts of git that no job may change. Plain JSON that holds no file's content: a config can hold tokens. */
export interface Guarded {
  head: string | null;
  /** Names a `Manifest` in the store. Null where there is no repository. */
  manifest: string | null;
}

export interface Restored {
  restored: string[];
  /** The folder that holds the changed versions. */
  savedIn?: string;
  commits: { id: string; subject: string }[];
}

interface Manifest {
  /** Files and folders, whether or not they exist, for each git directory. */
  places: Record<string, string[]>;
  files: Record<string, SavedFile>;
}

interface SavedFile {
  content: string;
  /** Permissions, or null for a link. */
  mode: number | null;
}

const MOST_COMMITS = 100;

export async function readGuarded(workspace: Workspace): Promise<Guarded> {
  const { store, root, place } = workspace;
  const places: Manifest["places"] = {};
  for (const repository of workspace.watched.repositories.values()) {
    places[repository.gitDir] = await placesOf(repository, root);
  }
  if (Object.keys(places).length === 0) return { head: null, manifest: null };
  const manifest: Manifest = { places, files: readFiles(store, Object.values(places).flat()) };
  return {
    head: (await place.repository?.head()) ?? null,
    manifest: save(store, Buffer.from(JSON.stringify(manifest))),
  };
}

/** Saves and then undoes changes to hooks and configuration. Commits are only reported: HEAD is left alone. */
export async function restoreGuarded(workspace: Workspace, before: Guarded): Promise<Restored> {
  if (before.manifest === null) return { restored: [], commits: [] };
  const { store, root, place } = workspace;
  const manifest = JSON.parse(load(store, before.manifest).toString()) as Manifest;
  // Hooks put back into a repository that has been deleted would make a broken one.
  const places = Object.entries(manifest.places).flatMap(([gitDir, paths]) =>
    existsSync(gitDir) ? paths : [],
  );
  const now = readFiles(store, places);
  const textOf = (file: SavedFile | undefined): string | undefined =>
    file && load(store, file.content).toString();
  const changed = [...new Set([...Object.keys(now), ...Object.keys(manifest.files)])]
    .filter((file) => JSON.stringify(now[file]) !== JSON.stringify(manifest.files[file]))
    .filter((file) => places.some((it) => pathInside(it, file) !== undefined))
    .filter((file) => !isLfsSetUp(textOf(manifest.files[file]), textOf(now[file]) ?? ""))
    .sort();

  const savedIn = store.savedFolder();
  const shown = (file: string): string => pathInside(root, file) ?? file;
  for (const file of changed) await put(store, join(savedIn, shown(file)), now[file]);
  // Sorted, a link that has taken a folder's place goes before the files that would be written through it.
  for (const file of changed) await put(store, file, manifest.files[file]);

  const commits = place.repository ? await commitsSince(place.repository, before.head) : [];
  return { restored: changed.map(shown), ...(changed.length > 0 && { savedIn }), commits };
}

async function placesOf(repository: UserRepository, root: string): Promise<string[]> {
  const { top, gitDir, commonDir } = repository;
  const places = [
    ...["config", "info/exclude", "info/attributes", "hooks"].map((name) => join(commonDir, name)),
    join(gitDir, "config.worktree"),
    (await repository.places()).hooks,
    ...(relative(top, gitDir) === ".git" ? [] : [join(top, ".git")]),
  ];
  const targets = places.flatMap((it) => (existsSync(it) ? realpathSync.native(it) : []));
  // With `core.hooksPath = .`, guarding the hooks would freeze the whole project.
  return [...new Set([...places, ...targets])].filter((it) => pathInside(it, root) === undefined);
}

function readFiles(store: Store, places: readonly string[]): Manifest["files"] {
  const files: Manifest["files"] = {};
  const visit = (path: string): void => {
    const stats = unlessAbsent(() => lstatSync(toBytes(path), { throwIfNoEntry: false }));
    if (stats?.isDirectory()) {
      for (const name of namesIn(path)) if (!name.endsWith(".sample")) visit(join(path, name));
    } else if (isStorable(stats)) {
      const content = readStorable(toBytes(path), stats)?.content ?? Buffer.of();
      files[path] = { content: save(store, content), mode: stats.isFile() ? stats.mode & 0o777 : null };
    }
  };
  places.forEach(visit);
  return files;
}

function save(store: Store, content: Buffer): string {
  const name = shortHash(content);
  const file = join(store.folder, "guarded", name);
  if (!existsSync(file)) writeAtomically(file, content, { flush: true });
  return name;
}

const load = (store: Store, name: string): Buffer =>
  readFileSync(join(store.folder, "guarded", basename(name)));

async function put(store: Store, path: string, file: SavedFile | undefined): Promise<void> {
  const place = toBytes(path);
  if (!file) return unlessAbsent(() => rmSync(place, { force: true }));
  const content = load(store, file.content);
  mkdirSync(toBytes(dirname(path)), { recursive: true });
  const version = file.mode === null ? { link: content } : { chunks: [content], permissions: file.mode };
  await withDraft(path, version, (draft) => {
    if (lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) rmSync(place, { recursive: true });
    renameSync(draft, place);
  });
}

async function commitsSince(repository: UserRepository, before: string | null): Promise<Restored["commits"]> {
  const head = existsSync(repository.gitDir) ? await repository.head() : null;
  if (head === null || head === before) return [];
  const format = ["-z", "--format=%H %s", "--no-show-signature", `--max-count=${MOST_COMMITS}`, "--reverse"];
  const log = await repository.git([
    "log",
    "--ignore-missing",
    ...format,
    head,
    ...(before ? [`^${before}`] : []),
    "--",
  ]);
  return splitRecords(log).map((row) => ({
    id: row.slice(0, row.indexOf(" ")),
    subject: row.slice(row.indexOf(" ") + 1),
  }));
}
