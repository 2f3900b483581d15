import { cpSync, existsSync, mkdirSync, renameSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GitError, type GitOptions } from "../../process/git.ts";
import { joinRecords, splitRecords, toBytes } from "../store/path-bytes.ts";
import type { Store } from "../store/store.ts";
import { EMPTY_TREE, type Entry, MODES } from "../store/trees.ts";
import { LayoutCache } from "./layout.ts";
import { ignoresCase, isOldSpelling, Spellings } from "./spelling.ts";
import { parseEntries } from "./user-repository.ts";

/** Git lists the files of a nested repository only when the index has some path inside it. */
const PLACEHOLDER = ".harness-kit-placeholder";

/** Git compares file times in whole seconds, and the file system's clock can lag a little. */
const tick = (ms: number): number => Math.floor(ms / 1000);
const nextTick = (): number => (tick(Date.now()) + 1) * 1000 + 20;

export interface CheckoutPaths {
  root: string;
  /** The top of the user's repository, or `root`. Ignore patterns are read from here. */
  top: string;
  /** From `top` to `root`: empty, or ending in a slash. */
  prefix: string;
}

/**
 * A private git index, used as a cache: it lets git say quickly which files may differ from `entries`.
 * Each process works on a copy, and saves it for the next. Paths are relative to the workspace.
 */
export class StatIndex {
  entries: ReadonlyMap<string, Entry> = new Map();
  /** The nested repositories that git has been made to enter, each ending in a slash. */
  entered: string[] = [];
  readonly #store: Store;
  readonly #place: CheckoutPaths;
  readonly #saved: string;
  readonly #file: string;
  readonly #layout: LayoutCache;
  /** Git then takes a name in another case for the one that it has indexed. */
  readonly #ignoresCase: boolean;
  #tree: string | undefined;
  #spellings: Spellings | undefined;
  #ignored: { rules: string; paths: ReadonlySet<string> } | undefined;
  #rules = { text: "", file: "" };
  /** Until it is refreshed in a later second, git reads each file that is as new as the index. */
  #refreshAt = 0;

  constructor(store: Store, place: CheckoutPaths, saved: string) {
    this.#store = store;
    this.#place = place;
    this.#saved = saved;
    this.#file = store.scratch();
    this.#layout = new LayoutCache(place.root);
    this.#ignoresCase = ignoresCase(store.folder);
  }

  /** `entries` as a tree. */
  get tree(): string {
    return (this.#tree ??= this.#store.trees.edit(EMPTY_TREE, this.entries));
  }

  /** Starts again from what was last saved. */
  async load(): Promise<void> {
    rmSync(this.#file, { force: true });
    this.#take(new Map());
    this.#refreshAt = 0;
    if (!existsSync(this.#saved)) return;
    cpSync(this.#saved, this.#file, { preserveTimestamps: true });
    try {
      await this.#read();
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // A damaged cache is only a slower start.
      rmSync(this.#file);
    }
  }

  /** Indexed paths that may have changed or gone, and other paths that `rules` do not ignore. */
  async survey(rules: string): Promise<{ suspects: string[]; others: string[] }> {
    const [suspects, others] = await Promise.all([
      this.entries.size === 0 ? [] : this.#list(["diff-files", "-z", "--name-only", "--relative"]),
      this.#layout.list(rules, () => this.#listOthers(rules)),
    ]);
    // This comes second, because it would hide a file of which only the permissions have changed.
    if (this.entries.size > 0 && Date.now() >= this.#refreshAt) {
      await this.#git(["update-index", "-q", "--ignore-missing", "--refresh"]);
      this.#refreshAt = Infinity;
    }
    return { suspects, others };
  }

  /** The indexed paths that were renamed to one of `others`, on a disk that takes both names for the same. */
  respelled(others: readonly string[]): string[] {
    return others.flatMap((path) => {
      const old = this.#otherSpellingOf(path);
      return old !== undefined && isOldSpelling(this.#place.root, old, path) ? old : [];
    });
  }

  /** The indexed paths that `rules` ignore. */
  async ignored(rules: string): Promise<ReadonlySet<string>> {
    if (this.#ignored?.rules !== rules) {
      const paths = this.entries.size === 0 ? [] : await this.#listIgnored(rules);
      this.#ignored = { rules, paths: new Set(paths) };
    }
    return this.#ignored.paths;
  }

  /** Those of `paths` that `rules` ignore, whether or not they exist. */
  async ignoredAmong(paths: readonly string[], rules: string): Promise<string[]> {
    const ignored = await this.ignored(rules);
    const indexed = paths.filter((path) => ignored.has(path));
    const others = paths.filter((path) => !this.entries.has(path));
    if (others.length === 0) return indexed;
    const env = { GIT_INDEX_FILE: this.#store.scratch() };
    await this.#set(others, this.#anyFile(), env);
    const found = await this.#listIgnored(rules, env);
    rmSync(env.GIT_INDEX_FILE, { force: true });
    return [...indexed, ...found].sort();
  }

  async enter(repositories: readonly string[]): Promise<void> {
    const placeholders = repositories.map((folder) => posix.join(folder, PLACEHOLDER));
    await this.#set(placeholders, this.#anyFile());
    await this.#read();
  }

  /** Takes in the files as they are on disk, and forgets the paths that are `gone`. */
  async absorb(files: ReadonlyMap<string, Stats>, gone: readonly string[]): Promise<void> {
    // A file that was just given an old date could change again within the second, and git would not see it.
    const isBackdated = ({ ctimeMs, mtimeMs }: Stats): boolean =>
      tick(ctimeMs) === tick(Date.now()) && mtimeMs < ctimeMs - 1000;
    if ([...files.values()].some(isBackdated)) await sleep(nextTick() - Date.now());

    const add = async (paths: string[], ...flags: string[]): Promise<void> => {
      const args = ["update-index", "--add", "--remove", "--replace", ...flags, "-z", "--stdin"];
      await this.#git(args, { input: joinRecords(paths) });
      await this.#read();
    };
    await this.#remove(gone);
    if (this.#store.objects.committed.size === 0) await add([...files.keys()]);
    else {
      // Hash first, then store only what the user has not committed.
      await add([...files.keys()], "--info-only");
      const unsaved = this.#unsaved();
      await this.#remove(unsaved);
      if (unsaved.length > 0) await add(unsaved);
    }
    this.#refreshAt = nextTick();
    this.#save();
  }

  /** Forgets the files whose content was borrowed from a commit that is no longer checked out. */
  async forgetUnsaved(): Promise<void> {
    const unsaved = this.#unsaved();
    if (unsaved.length === 0) return;
    await this.#remove(unsaved);
    await this.#read();
  }

  #unsaved(): string[] {
    return [...this.entries].filter(([, { id }]) => !this.#store.objects.isSafe(id)).map(([path]) => path);
  }

  async #read(): Promise<void> {
    this.#take(parseEntries(await this.#git(["ls-files", "-z", "--stage"])));
  }

  #take(entries: Map<string, Entry>): void {
    const placeholders = [...entries.keys()].filter(isPlaceholder);
    for (const path of placeholders) entries.delete(path);
    this.entered = placeholders.map((path) => path.slice(0, -PLACEHOLDER.length));
    this.entries = entries;
    this.#tree = undefined;
    this.#spellings = undefined;
    this.#ignored = undefined;
    this.#layout.clear();
  }

  #save(): void {
    const draft = this.#store.scratch();
    cpSync(this.#file, draft, { preserveTimestamps: true });
    mkdirSync(dirname(this.#saved), { recursive: true });
    renameSync(draft, this.#saved);
  }

  #remove(paths: readonly string[]): Promise<void> {
    return this.#set(paths, `0 ${EMPTY_TREE}`);
  }

  async #set(paths: readonly string[], modeAndId: string, env = {}): Promise<void> {
    if (paths.length === 0) return;
    const input = joinRecords(paths.map((path) => `${modeAndId}\t${this.#place.prefix}${path}`));
    await this.#git(["update-index", "-z", "--index-info"], { input, env });
  }

  #anyFile(): string {
    return `${MODES.file} ${this.#store.objects.idOf("blob", Buffer.of())}`;
  }

  #otherSpellingOf(path: string): string | undefined {
    return (this.#spellings ??= new Spellings(this.entries.keys())).otherThan(path);
  }

  async #listOthers(rules: string): Promise<string[]> {
    const args = ["ls-files", "-z", "--others", this.#excluding(rules)];
    // The exact listing cannot replace the usual one, since it matches the ignore rules by case too.
    const [usual, exact] = await Promise.all([
      this.#list(args),
      this.#ignoresCase && this.entries.size > 0 ? this.#list(["-c", "core.ignoreCase=false", ...args]) : [],
    ]);
    return [...new Set([...usual, ...exact.filter((path) => this.#otherSpellingOf(path) !== undefined)])];
  }

  #listIgnored(rules: string, env = {}): Promise<string[]> {
    return this.#list(["ls-files", "-z", "--cached", "--ignored", this.#excluding(rules)], env);
  }

  #excluding(rules: string): string {
    if (this.#rules.text !== rules) {
      this.#rules = { text: rules, file: this.#store.scratch() };
      writeFileSync(this.#rules.file, toBytes(rules));
    }
    return `--exclude-from=${this.#rules.file}`;
  }

  async #list(args: string[], env = {}): Promise<string[]> {
    return splitRecords(await this.#git(args, { env })).filter((path) => !isPlaceholder(path));
  }

  #git(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const env = { GIT_WORK_TREE: this.#place.top, GIT_INDEX_FILE: this.#file, ...options.env };
    return this.#store.git(args, { ...options, cwd: this.#place.root, env });
  }
}

const isPlaceholder = (path: string): boolean => path === PLACEHOLDER || path.endsWith(`/${PLACEHOLDER}`);
