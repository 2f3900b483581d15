import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { createProbe, locate, readIfPresent } from "../store/disk.ts";
import { toText } from "../store/path-bytes.ts";
import type { Entry } from "../store/trees.ts";
import { anchorPatterns, closingPatterns, startAfresh } from "./ignore-rules.ts";
import type { CheckoutPaths, StatIndex } from "./stat-index.ts";
import { SUBMODULE_MODE, UserRepository } from "./user-repository.ts";

/** Which paths a scan covers. */
export interface Watch {
  /** Ignore patterns, one a line. */
  rules: string;
  /** The paths that are covered although the rules ignore them. */
  forced: string[];
}

/** The folders that hold `path`, each ending in a slash, and the workspace itself as "". */
const holders = (path: string): string[] => ["", ...foldersAbove(path).map((folder) => `${folder}/`)];

/** Works out what to watch from the user's repositories and ignore files as they are now. */
export class WatchedFiles {
  /** By folder: "" for the workspace's own, and the nested ones with a closing slash. */
  readonly repositories = new Map<string, UserRepository>();
  /** Paths to leave out, with what lies below them, unless they are tracked. */
  unwatched: string[] = [];
  /** Paths to treat as tracked. */
  pinned: readonly string[] = [];
  readonly #place: CheckoutPaths;
  readonly #index: StatIndex;
  readonly #foldersWithRules = new Set([""]);
  readonly #studied = new WeakSet<object>();
  #last: { sources: unknown[]; watch: Watch } | undefined;

  constructor(place: CheckoutPaths, repository: UserRepository | undefined, index: StatIndex) {
    this.#place = place;
    this.#index = index;
    if (repository) this.repositories.set("", repository);
  }

  /** The same object comes back for as long as nothing that it depends on changes. */
  async now(): Promise<Watch> {
    await this.findRepositories();
    const tracked = new Map<string, ReadonlyMap<string, Entry>>();
    for (const [folder, repository] of this.repositories) tracked.set(folder, await repository.tracked());
    const rules = await this.#readRules();
    const sources = [rules, this.pinned, ...tracked.values()];
    const last = this.#last;
    if (last?.sources.length === sources.length && sources.every((it, at) => it === last.sources[at])) {
      return last.watch;
    }

    const paths = new Set(this.pinned);
    for (const [folder, entries] of tracked) {
      for (const [path, { mode }] of entries) if (mode !== SUBMODULE_MODE) paths.add(folder + path);
    }
    this.#last = { sources, watch: { rules, forced: await this.#index.ignoredAmong([...paths], rules) } };
    return this.#last.watch;
  }

  /** Looks for ignore files above paths that a scan has turned up. True when there is a new one. */
  learnFrom(paths: readonly string[]): boolean {
    const known = this.#foldersWithRules.size;
    const probe = createProbe(this.#place.root);
    for (const folder of new Set(paths.flatMap(holders))) {
      if (!this.#foldersWithRules.has(folder) && probe(`${folder}.gitignore`)) {
        this.#foldersWithRules.add(folder);
      }
    }
    return this.#foldersWithRules.size > known;
  }

  /** Brings `repositories` up to date with submodules, and with nested clones that scans have met. */
  async findRepositories(): Promise<void> {
    for (const [folder, { gitDir }] of this.repositories) {
      if (!existsSync(join(gitDir, "HEAD")) || (folder && !this.#holdsRepository(folder))) {
        this.repositories.delete(folder);
      }
    }
    for (const folder of this.#index.entered) await this.#addRepository(folder);
    this.#study("", this.#index.entries);
    // A map's iterator also visits what is added on the way, so this reaches submodules of submodules.
    for (const [folder, repository] of this.repositories) {
      for (const submodule of this.#study(folder, await repository.tracked())) {
        await this.#addRepository(submodule);
      }
    }
  }

  /** Notes the ignore files in a listing that it has not seen before, and gives its submodules. */
  #study(folder: string, entries: ReadonlyMap<string, Entry>): string[] {
    if (this.#studied.has(entries)) return [];
    this.#studied.add(entries);
    const submodules: string[] = [];
    for (const [path, { mode }] of entries) {
      if (mode === SUBMODULE_MODE) submodules.push(`${folder}${path}/`);
      else if (path.endsWith(".gitignore") && basename(path) === ".gitignore") {
        this.#foldersWithRules.add(folder + path.slice(0, -".gitignore".length));
      }
    }
    return submodules;
  }

  #holdsRepository(folder: string): boolean {
    return createProbe(this.#place.root)(`${folder}.git`) !== undefined;
  }

  async #addRepository(folder: string): Promise<void> {
    if (this.repositories.has(folder) || !this.#holdsRepository(folder)) return;
    const repository = await UserRepository.find(join(this.#place.root, folder));
    if (repository?.prefix !== "") return;
    this.repositories.set(folder, repository);
    this.#foldersWithRules.add(folder);
  }

  async #readRules(): Promise<string> {
    const { top, prefix } = this.#place;
    const probe = createProbe(top);
    const patterns: string[][] = [];
    const read = (folder: string, file: string | Buffer): void => {
      patterns.push(anchorPatterns(folder, toText(readIfPresent(file) ?? Buffer.of())));
    };
    // Sorting puts a folder before those inside it, whose patterns must come later to win.
    const inside = [...this.#foldersWithRules].map((folder) => prefix + folder);
    for (const folder of [...new Set([...holders(prefix), ...inside])].sort()) {
      const isNested = folder.length > prefix.length;
      const repository = this.repositories.get(isNested ? folder.slice(prefix.length) : "");
      if (repository && (isNested || folder === "")) {
        if (isNested) patterns.push([startAfresh(folder)]);
        read(folder, (await repository.places()).excludes);
        read(folder, join(repository.commonDir, "info", "exclude"));
      }
      if (probe(`${folder}.gitignore`)?.isFile()) read(folder, locate(top, `${folder}.gitignore`));
    }
    return [...patterns.flat(), ...closingPatterns(prefix, this.unwatched), ""].join("\n");
  }
}
