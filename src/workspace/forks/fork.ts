import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { runProcess } from "../../process/run.ts";
import { UserRepository } from "../scan/user-repository.ts";
import { copyMissing } from "../store/copy.ts";
import { createProbe, pathInside } from "../store/disk.ts";
import { EMPTY_TREE } from "../store/trees.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { cloneRepository } from "./clone.ts";

export interface Preparation {
  run: string;
  start: Snapshot;
  /** Files, folders or globs to bring from the workspace although they are not in `start`. */
  copy: readonly string[];
  /** A command to run once in each fork. */
  setup?: string | readonly string[] | undefined;
  signal?: AbortSignal | undefined;
}

const SETUP_TIMEOUT_MS = 60 * 60_000;
const SHOWN_OUTPUT = 4000;
/** Past this many, a fork's own files are named by their new folders, since every scan tries every name. */
const MOST_NAMED = 200;

/** Makes a checkout of `start` in `top`. `stateFolder` is for its index. */
export async function createFork(
  parent: Workspace,
  { top, stateFolder }: { top: string; stateFolder: string },
  { run, start, copy, setup, signal }: Preparation,
): Promise<Workspace | { error: string }> {
  const { prefix, repository, forksFolder } = parent.place;
  const root = join(top, prefix).replace(/\/$/, "");
  await cloneRepository(repository, top);
  for (const [folder, nested] of parent.watched.repositories) {
    if (folder !== "") await cloneRepository(nested, join(root, folder));
  }
  const place = {
    root,
    top,
    prefix,
    stateFolder,
    forksFolder,
    repository: await UserRepository.find(root),
    isFork: true,
  };
  const fork = new Workspace(parent.store, place);
  fork.firstWatch = parent.firstWatch;
  await fork.checkout(EMPTY_TREE, start);

  const copied = await copyFiles(parent.root, root, copy);
  fork.watched.unwatched.push(...parent.watched.unwatched, ...copied);
  fork.watched.pinned = await fork.paths(start);
  if (setup !== undefined) {
    const exit = await runProcess({
      command: setup,
      cwd: root,
      owner: run,
      signal,
      timeoutMs: SETUP_TIMEOUT_MS,
    });
    if (exit.code !== 0) {
      const ending = exit.timedOut
        ? "took over an hour"
        : exit.code === null
          ? "was stopped"
          : `exited with ${exit.code}`;
      return {
        error:
          `fork.setup \`${[setup].flat().join(" ")}\` ${ending}.\n${exit.output.slice(-SHOWN_OUTPUT)}`.trim(),
      };
    }
  }

  const now = await fork.snapshot();
  if (now !== start) await keepAdditions(fork, start, now);
  return fork;
}

/** Puts the watched files of a fork to `at`. `previous` is what it was last put to. */
export async function resetFork(fork: Workspace, previous: Snapshot, at: Snapshot): Promise<void> {
  await fork.checkout(await fork.rescan(previous), at);
  if (at !== previous) fork.watched.pinned = await fork.paths(at);
  // The rules of `at` may bring to light what the earlier ones ignored, which then belongs to the fork.
  const now = await fork.snapshot();
  if (now !== at) await keepAdditions(fork, at, now);
}

/** Takes the files that `now` adds to `at` out of the watch, so no reset removes them and no merge takes them. */
async function keepAdditions(fork: Workspace, at: Snapshot, now: Snapshot): Promise<void> {
  const added = (await fork.changes(at, now)).filter(({ kind }) => kind === "added").map(({ path }) => path);
  const newFolder = (path: string): string | undefined =>
    foldersAbove(path).find((folder) => !fork.store.trees.find(at, folder));
  const names = added.length > MOST_NAMED ? added.map((path) => newFolder(path) ?? path) : added;
  fork.watched.unwatched.push(...new Set(names));
  await fork.checkout(await fork.overlay(now, at, added), at);
  await fork.snapshot();
}

/** Gives the paths that it copied. What the fork has already is left as the snapshot has it. */
async function copyFiles(from: string, to: string, patterns: readonly string[]): Promise<string[]> {
  if (patterns.length === 0) return [];
  const { default: glob } = await import("fast-glob");
  const options = { cwd: from, dot: true, onlyFiles: false, followSymbolicLinks: false };
  const globs = patterns.map((it) =>
    (existsSync(join(from, it)) ? glob.escapePath(it) : it).replace(/\/+$/, ""),
  );
  const copied: string[] = [];
  for (const match of (
    await glob(globs, { ...options, ignore: ["**/.git", "**/node_modules/**/*"] })
  ).sort()) {
    const path = pathInside(from, join(from, match));
    if (!path) continue;
    const probe = createProbe(to);
    if (foldersAbove(path).some((folder) => probe(folder)?.isDirectory() === false)) continue;
    if (!probe(path)) copied.push(path);
    copyMissing(join(from, path), join(to, path));
  }
  return copied;
}
