// A copy's own `.git`, with the user's history, branches, HEAD and index. Their repository is only read.
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { asLine, userGit } from "../../process/git.ts";
import { tryParse } from "../../text/try-parse.ts";
import { UserRepository } from "../scan/user-repository.ts";
import { readIfPresent, unlessAbsent } from "../store/disk.ts";
import { splitRecords, toBytes } from "../store/path-bytes.ts";
import { shortHash } from "../store/store.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { namesBelow, statsOf } from "./mirror.ts";
import { removeTree } from "../../paths/remove-tree.ts";

/** What decides how files look to git, and who commits. Remotes and hooks stay behind. */
const COPIED_SETTINGS =
  "^((user|filter|lfs|submodule|diff|blame|index)\\.|extensions\\.objectformat$|" +
  "core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|sparsecheckout.*|excludesfile|attributesfile)$)";

/** A branch, the commit that it is to be at, and the files of that commit. */
export interface Head {
  branch: string;
  commit: string;
  tree: Snapshot;
}

/** The repositories of a copy at `top`: the project's own, and those nested in it. */
export class GitFolders {
  readonly #top: string;
  /** Each of the origin's repositories, by where its top is in the copy. */
  readonly #sources = new Map<string, UserRepository | undefined>();
  readonly #stampFile: string;
  readonly #head: Head | undefined;
  readonly #written: { folder: string; sourceStamp: string }[] = [];

  constructor({ place, watched }: Workspace, top: string, stateFolder: string, head?: Head) {
    this.#head = head;
    this.#top = top;
    this.#stampFile = join(stateFolder, "git.json");
    this.#sources.set(top, place.repository);
    for (const [folder, source] of watched.repositories) {
      if (folder !== "") this.#sources.set(resolve(top, place.prefix, folder), source);
    }
  }

  get isAsBefore(): boolean {
    return this.#written.length === 0;
  }

  /** Whether a path from the top is one of their `.git` folders. */
  has(path: string): boolean {
    return basename(path) === ".git" && this.#sources.has(resolve(this.#top, dirname(path)));
  }

  /** Writes again each one that has changed, or whose original has. */
  async update(): Promise<void> {
    const stamps = this.#stamps();
    for (const [folder, source] of this.#sources) {
      const head = folder === this.#top ? this.#head : undefined;
      const sourceStamp = stampOfOriginal(source) + (head ? head.branch + head.commit : "");
      if (stamps[folder] === sourceStamp + stampOf([join(folder, ".git")])) continue;
      await writeGitFolder(source, folder);
      if (head) await switchTo(head, folder);
      this.#written.push({ folder, sourceStamp });
    }
  }

  /** For when the files are in place. Until an index has their times, some commands call every file changed. */
  async finish(): Promise<void> {
    if (this.#written.length === 0) return;
    const stamps = this.#stamps();
    for (const { folder, sourceStamp } of this.#written) {
      // A nested repository is gone again if the copy was given none of its files.
      if (this.#sources.get(folder) && existsSync(folder)) {
        await userGit(folder)(["update-index", "-q", "--unmerged", "--refresh"], { accept: [1] });
      }
      stamps[folder] = sourceStamp + stampOf([join(folder, ".git")]);
    }
    writeAtomically(this.#stampFile, JSON.stringify(stamps));
  }

  #stamps(): Record<string, string> {
    return Object(tryParse(readIfPresent(this.#stampFile)?.toString() ?? "")) as Record<string, string>;
  }
}

/** Replaces `top/.git`. With no `source` the repository is empty, and keeps git from finding one further up. */
async function writeGitFolder(source: UserRepository | undefined, top: string): Promise<void> {
  const gitDir = join(top, ".git");
  const write = (name: string, content: string | Buffer): void => writeFileSync(join(gitDir, name), content);
  await removeTree(gitDir);
  for (const folder of ["objects/info", "refs", "info"]) mkdirSync(join(gitDir, folder), { recursive: true });
  if (!source) return write("HEAD", "ref: refs/heads/main\n");

  const [settings, promisors, refs, branch, head] = await Promise.all([
    source.git(["config", "-z", "--get-regexp", COPIED_SETTINGS], { accept: [1] }),
    promisorSettings(source),
    source.git([
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/tags",
      "refs/remotes",
    ]),
    source.git(["symbolic-ref", "--quiet", "HEAD"], { accept: [1] }).then(asLine),
    source.head(),
  ]);
  write(
    "config",
    toBytes(
      ["core.repositoryformatversion\n1", ...splitRecords(settings), ...promisors].map(configEntry).join(""),
    ),
  );
  write("packed-refs", refs);
  write("HEAD", `${branch ? `ref: ${branch}` : head}\n`);
  write("objects/info/alternates", `${join(source.commonDir, "objects")}\n`);

  const indexes = readdirSync(source.gitDir).filter((name) => /^(index$|sharedindex\.)/.test(name));
  const copy = (folder: string, name: string): void =>
    unlessAbsent(() =>
      cpSync(join(folder, name), join(gitDir, name), { dereference: true, preserveTimestamps: true }),
    );
  for (const name of [...indexes, "info/sparse-checkout"]) copy(source.gitDir, name);
  for (const name of ["shallow", "info/exclude", "info/attributes"]) copy(source.commonDir, name);
}

/** A partial clone fetches old versions when a command needs them. Its copy does too, from a remote that takes no push. */
async function promisorSettings({ git, top }: UserRepository): Promise<string[]> {
  const args = ["config", "-z", "--type=bool", "--get-regexp", "^remote\\..*\\.promisor$"];
  const names = splitRecords(await git(args, { accept: [1] })).flatMap(
    (row) => /^remote\.(.*)\.promisor\ntrue$/.exec(row)?.[1] ?? [],
  );
  const settings = names.map(async (name) => {
    const url = asLine(await git(["remote", "get-url", "--", name]));
    // A colon marks a URL or a host, and anything else is a path.
    const values = { url: url.includes(":") ? url : resolve(top, url), pushurl: "/dev/null", promisor: true };
    return Object.entries(values).map(([key, value]) => `remote.${name}-read-only.${key}\n${value}`);
  });
  return (await Promise.all(settings)).flat();
}

/** Sets HEAD and the index, and leaves the files alone. A loose ref overrules the packed one. */
async function switchTo({ branch, commit }: Head, top: string): Promise<void> {
  const ref = join(top, ".git/refs/heads", branch);
  mkdirSync(dirname(ref), { recursive: true });
  writeFileSync(ref, `${commit}\n`);
  writeFileSync(join(top, ".git/HEAD"), `ref: refs/heads/${branch}\n`);
  await userGit(top)(["read-tree", commit]);
}

/** `setting` is as `git config -z` prints it: `section.subsection.key`, a line break and the value. */
function configEntry(setting: string): string {
  const [, section, subsection, key, value = "true"] =
    /^([^.]+)\.(?:([^\n]*)\.)?([^.\n]+)(?:\n(.*))?$/s.exec(setting) ?? [];
  const inQuotes = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return `[${section}${subsection === undefined ? "" : ` ${inQuotes(subsection)}`}]\n\t${key} = ${inQuotes(value)}\n`;
}

function stampOfOriginal(source: UserRepository | undefined): string {
  if (!source) return "";
  const own = ["HEAD", "index", "reftable"].map((name) => join(source.gitDir, name));
  const shared = ["config", "packed-refs", "refs", "reftable", "shallow", "info"];
  return stampOf([...own, ...shared.map((name) => join(source.commonDir, name))]);
}

/** Changes whenever a file at or below one of the paths does. */
const stampOf = (paths: string[]): string => shortHash(paths.flatMap(stampsBelow).join());

function stampsBelow(path: string): string[] {
  const stats = statsOf(dirname(path), basename(path));
  if (stats?.isDirectory()) return namesBelow(path, ".").flatMap((name) => stampsBelow(`${path}/${name}`));
  return stats ? [`${path} ${stats.ino} ${stats.ctimeMs}`] : [];
}
