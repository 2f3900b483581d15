// Finds the secrets in a workspace's `.env*` files.
import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { gitText, records } from "../../process/git.ts";
import { decodeText } from "../../text/text.ts";
import { discovering, repositoryOf } from "../files/discovery.ts";
import { addSecrets } from "./mask.ts";
import { isEnvFile, type Secret, secretsInFile } from "./recognize.ts";

const PACKAGE_FOLDERS = new Set(
  ".git node_modules bower_components vendor Pods .yarn .pnpm-store site-packages __pycache__".split(" "),
);
/** A folder that holds one of these is a virtual environment or a cache, whatever its name. */
const PACKAGE_MARKERS = new Set(["pyvenv.cfg", "CACHEDIR.TAG"]);

/** Its values are placeholders, and it is meant to be committed. */
const TEMPLATE = /[.-](example|sample|template|dist)$/;

const LARGEST_FILE = 1 << 20;
/** A folder that changed this recently could change again with no new time. */
const COARSEST_TIME_MS = 2000;

interface Folder {
  changedAt: number;
  envFiles: string[];
  inner: string[];
}

interface Search {
  /** Only those that have changed are read again. */
  folders: Map<string, Folder>;
  /** Whether git tracks each file that has been found. */
  tracked: Map<string, boolean>;
}

const searches = new Map<string, Search>();

/**
 * Has this process mask the secrets in the workspace's `.env*` files, as they are now. It goes by whether git tracks
 * a file, so no change to `.gitignore` can make one less secret.
 */
export async function learnSecrets(root: string): Promise<void> {
  const search: Search = searches.get(root) ?? { folders: new Map(), tracked: new Map() };
  searches.set(root, search);
  const top = searchedFolder(root);
  const paths = findEnvFiles(top, search).map((path) => relative(root, join(top, path)));
  const fresh = paths.filter((path) => !search.tracked.has(path));
  const tracked = await trackedAmong(root, fresh);
  for (const path of fresh) search.tracked.set(path, tracked.has(path));
  addSecrets(paths.filter((path) => !search.tracked.get(path)).flatMap((path) => readSecrets(root, path)));
}

/** A file that cannot be read here cannot be read by a check either. */
export function readSecrets(root: string, path: string): Secret[] {
  try {
    const stats = statSync(join(root, path));
    if (!stats.isFile() || stats.size > LARGEST_FILE) return [];
    return secretsInFile(path, decodeText(readFileSync(join(root, path))));
  } catch {
    return [];
  }
}

function findEnvFiles(root: string, search: Search): string[] {
  const paths: string[] = [];
  const folders = [""];
  // The loop also visits the folders that are added on the way.
  for (const folder of folders) {
    const { envFiles, inner } = readFolder(root, folder, search.folders);
    for (const name of envFiles) paths.push(folder + name);
    for (const name of inner) folders.push(`${folder}${name}/`);
  }
  return paths;
}

function readFolder(root: string, folder: string, known: Search["folders"]): Folder {
  const changedAt = changeTimeOf(join(root, folder));
  const last = known.get(folder);
  if (last?.changedAt === changedAt) return last;

  const entries = entriesOf(join(root, folder));
  const fresh: Folder = { changedAt, envFiles: [], inner: [] };
  const holdsPackages = folder !== "" && entries.some(({ name }) => PACKAGE_MARKERS.has(name));
  for (const entry of holdsPackages ? [] : entries) {
    const { name } = entry;
    if (entry.isDirectory()) {
      if (!PACKAGE_FOLDERS.has(name)) fresh.inner.push(name);
    } else if (isEnvFile(name) && !TEMPLATE.test(name)) fresh.envFiles.push(name);
  }
  if (changedAt < Date.now() - COARSEST_TIME_MS) known.set(folder, fresh);
  return fresh;
}

function changeTimeOf(folder: string): number {
  try {
    return statSync(folder).ctimeMs;
  } catch {
    return Infinity;
  }
}

/** A package's checks can read the `.env` files of its whole repository. One of the home folder is too large to search. */
function searchedFolder(root: string): string {
  const top = repositoryOf(root) ?? root;
  return join(homedir(), "/").startsWith(join(top, "/")) ? root : top;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

async function trackedAmong(root: string, paths: readonly string[]): Promise<Set<string>> {
  const repositories = new Set(paths.flatMap((path) => repositoryOf(dirname(join(root, path))) ?? []));
  const tracked = new Set<string>();
  for (const top of repositories) {
    // When git cannot say, every file counts as secret.
    const listed = await gitText(discovering(top), ["ls-files", "-z", "--", ":(glob)**/.env*"]).catch(
      () => "",
    );
    for (const path of records(listed)) tracked.add(relative(root, join(top, path)));
  }
  return tracked;
}
