import { readdirSync } from "node:fs";
import { NEVER_WATCHED } from "./ignore-rules.ts";

/** Reading this many names takes less time than starting git. */
const MOST_NAMES = 2000;

/**
 * Spares a small workspace the process that lists its untracked files. That list depends on nothing but the
 * rules, the index and the names in each folder, so it holds for as long as those stay the same.
 */
export class LayoutCache {
  readonly #root: string;
  #last: { rules: string; layout: string; paths: string[] } | undefined;
  #isSmall = true;

  constructor(root: string) {
    this.#root = root;
  }

  /** To be called when the index changes. */
  clear(): void {
    this.#last = undefined;
  }

  async list(rules: string, askGit: () => Promise<string[]>): Promise<string[]> {
    const layout = this.#read();
    if (this.#last?.rules === rules && this.#last.layout === layout) return this.#last.paths;
    const paths = await askGit();
    this.#last = layout !== undefined && layout === this.#read() ? { rules, layout, paths } : undefined;
    return paths;
  }

  #read(): string | undefined {
    const names: string[] = [];
    const folders = [this.#root];
    try {
      for (const folder of folders) {
        if (!this.#isSmall) return undefined;
        for (const entry of readdirSync(folder, { withFileTypes: true })) {
          const path = `${folder}/${entry.name}`;
          // A name that is not UTF-8 cannot be told from others like it.
          if (entry.name.includes("\ufffd")) return undefined;
          names.push(`${entry.isDirectory()} ${entry.isFile() || entry.isSymbolicLink()} ${path}`);
          if (entry.isDirectory() && entry.name !== ".git" && !NEVER_WATCHED.includes(entry.name)) {
            folders.push(path);
          }
        }
        this.#isSmall = names.length <= MOST_NAMES;
      }
    } catch {
      // Git knows what to do about a folder that is unreadable, or has just gone.
      return undefined;
    }
    return names.join("\0");
  }
}
