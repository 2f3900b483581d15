// Where a test is written, going by the name that libtest gives it.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { TestResult } from "../../runners/runner.ts";
import { type Item, itemsOf } from "../../rust/items.ts";
import { crateRoot, placesOf } from "../../rust/modules.ts";
import { textOf } from "../native/program.ts";

export type Place = Pick<TestResult, "file" | "path" | "line" | "inCode">;

const files = new Map<string, Item[]>();
const indexes = new WeakMap<Item[], Map<string, Item>>();

function itemsIn(file: string): Item[] {
  const items = files.get(file) ?? itemsOf(textOf(file).replace(/^\uFEFF/, "")) ?? [];
  files.set(file, items);
  return items;
}

function find(items: Item[], name: string): Item | undefined {
  // The body of a macro, such as `cfg_if!`, adds nothing to a test's name.
  const flat = (list: Item[]): Item[] =>
    list.flatMap((item) => (item.name.endsWith("!") ? flat(item.inner ?? []) : item));
  const index = indexes.get(items) ?? new Map(flat(items).map((item) => [item.name, item]));
  indexes.set(items, index);
  return index.get(name);
}

/** Follows the modules in `name` from the crate's root. One that a macro makes stays in the last file found. */
export function placeOfTest(root: string, name: string): Place {
  const parts = name.split("::");
  let [place, items, first] = [crateRoot(root), itemsIn(root), 0];
  for (const [at, part] of parts.entries()) {
    const module = at < parts.length - 1 ? find(items, `mod ${part}`) : undefined;
    const next = module && placesOf(module, place).find(({ file }) => existsSync(file));
    if (!next) return { file: place.file, path: parts.slice(first), line: find(items, `fn ${part}`)?.line };
    if (!module.inner) first = at + 1;
    [place, items] = [next, module.inner ?? itemsIn(next.file)];
  }
  return { file: root, path: parts };
}

/** Its name is like `src/lib.rs - Parser::new (line 12)`. The path starts at one of `folders`, by cargo's version. */
export function placeOfDoctest(folders: string[], name: string): Place {
  const [, path = "", item = "", line] = /^(.*?) - (.*?) ?\(line (\d+)\)/.exec(name) ?? [];
  if (!line) return { file: "", path: [name], inCode: true };
  const candidates = folders.map((folder) => resolve(folder, path));
  const file = candidates.find((candidate) => existsSync(candidate)) ?? path;
  return { file, path: [`${item} (doctest)`.trim()], line: Number(line), inCode: true };
}
