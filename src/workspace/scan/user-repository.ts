import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { asLine, type Git, GitError, userGit } from "../../process/git.ts";
import { readIfPresent, unlessAbsent } from "../store/disk.ts";
import { splitRecords } from "../store/path-bytes.ts";
import type { Entry } from "../store/trees.ts";

export const SUBMODULE_MODE = "160000";

/** Rows of `ls-files --stage` or `ls-tree`, by path. */
export function parseEntries(output: Buffer): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const record of splitRecords(output)) {
    const tab = record.indexOf("\t");
    const [mode = "", second = "", third = ""] = record.slice(0, tab).split(" ");
    entries.set(record.slice(tab + 1), { mode, id: third.length > 1 ? third : second });
  }
  return entries;
}

/** Gives the last value for as long as the key stays the same. */
function remembered<T>(read: () => Promise<T>): (key: string) => Promise<T> {
  let last: { key: string; value: T } | undefined;
  return async (key) => {
    if (last?.key !== key) last = { key, value: await read() };
    return last.value;
  };
}

/** One of the user's repositories, as seen from a folder in it. It only reads, and mostly with no process. */
export class UserRepository {
  readonly git: Git;
  readonly top: string;
  /** From `top` to the folder: empty, or ending in a slash. */
  readonly prefix: string;
  readonly gitDir: string;
  /** What linked worktrees share. */
  readonly commonDir: string;

  private constructor(git: Git, [top = "", gitDir = "", commonDir = "", prefix = ""]: string[]) {
    this.git = git;
    this.top = top;
    this.prefix = prefix;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
  }

  /** Undefined when `folder` is in no repository, or in one that ignores it and tracks nothing there. */
  static async find(folder: string): Promise<UserRepository | undefined> {
    const git = userGit(folder);
    const questions = ["--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix"];
    let answers: string[];
    try {
      answers = (await git(["rev-parse", "--path-format=absolute", ...questions])).toString().split("\n");
    } catch (error) {
      if (error instanceof GitError && /not a git repository/i.test(error.said)) return undefined;
      throw error;
    }
    // An old git repeats an option that it does not know.
    if (answers[0]?.startsWith("--")) throw new Error("This git is too old. Install git 2.38 or later.");
    const repository = new UserRepository(git, answers);
    if (repository.prefix === "") return repository;
    const ignored = await git(["check-ignore", "."], { accept: [1] });
    return ignored.length > 0 ? undefined : repository;
  }

  /** The commit that is checked out, or null before the first. */
  async head(): Promise<string | null> {
    const read = (file: string): string | undefined => readIfPresent(file)?.toString().trim();
    const head = read(join(this.gitDir, "HEAD"));
    const value = head?.startsWith("ref: ") ? read(join(this.commonDir, head.slice("ref: ".length))) : head;
    if (value && /^[0-9a-f]+$/.test(value)) return value;
    const refs = ["packed-refs", "reftable/tables.list"].map((name) => stamp(join(this.commonDir, name)));
    return this.#askHead([head, value, ...refs, stamp(join(this.gitDir, "reftable/tables.list"))].join());
  }

  readonly #askHead = remembered(async () => {
    return asLine(await this.git(["rev-parse", "--quiet", "--verify", "HEAD"], { accept: [1] })) || null;
  });

  /** What the index holds below the folder. The same map comes back until the index changes. */
  tracked(): Promise<ReadonlyMap<string, Entry>> {
    return this.#askTracked(stamp(join(this.gitDir, "index")));
  }

  readonly #askTracked = remembered(async () => parseEntries(await this.git(["ls-files", "-z", "--stage"])));

  /** The paths that a sparse checkout leaves off the disk, from `top`. */
  async skipped(): Promise<Set<string>> {
    const rows = splitRecords(await this.git(["ls-files", "-z", "-t"], { cwd: this.top }));
    const marked = rows.filter((row) => row.startsWith("S ")).map((row) => row.slice("S ".length));
    return new Set(marked.filter((path) => !existsSync(join(this.top, path))));
  }

  /** What HEAD holds below the folder. The same map comes back until HEAD moves. */
  async committed(): Promise<ReadonlyMap<string, Entry>> {
    return this.#askCommitted(String(await this.head()));
  }

  readonly #askCommitted = remembered(async () => {
    const head = await this.head();
    return parseEntries(head ? await this.git(["ls-tree", "-rz", head]) : Buffer.of());
  });

  /** The files that the configuration names. Only a change to the repository's own file is noticed. */
  places(): Promise<{ excludes: string; hooks: string }> {
    return this.#askPlaces(stamp(join(this.commonDir, "config")));
  }

  readonly #askPlaces = remembered(async () => {
    const args = ["config", "-z", "--type=path", "--get-regexp", "^core\\.(excludesfile|hookspath)$"];
    const rows = splitRecords(await this.git(args, { accept: [1] }));
    const setting = (name: string): string | undefined =>
      rows.findLast((row) => row.startsWith(`${name}\n`))?.slice(name.length + 1);
    const configHome = process.env["XDG_CONFIG_HOME"] || join(homedir(), ".config");
    return {
      excludes: resolve(this.top, setting("core.excludesfile") ?? join(configHome, "git", "ignore")),
      hooks: resolve(this.top, setting("core.hookspath") ?? join(this.commonDir, "hooks")),
    };
  });
}

/** Changes whenever git rewrites the file, which it does by renaming a new one over it. */
function stamp(file: string): string {
  const stats = unlessAbsent(() => statSync(file, { throwIfNoEntry: false }));
  return stats ? [stats.ino, stats.size, stats.ctimeMs].join(" ") : "";
}
