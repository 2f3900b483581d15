// Rust files that are compiled only for tests, since a `#[cfg(test)] mod name;` leads to them.
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";
import { type Item, itemsOf } from "../rust/items.ts";
import { crateRoot, moduleName, type ModulePlace, placesOf } from "../rust/modules.ts";
import { readTexts } from "./read-texts.ts";

const DECLARES_MODULE = /\bmod\s+[\w#]+\s*;/;

/** Those of `paths` that only tests lead to, in each of the snapshots that has them. */
export async function rustTestFiles(
  workspace: Workspace,
  trees: readonly Snapshot[],
  paths: readonly string[],
): Promise<Set<string>> {
  let left = paths.filter((path) => path.endsWith(".rs"));
  const found = new Set<string>();
  for (const tree of trees) {
    if (!left.some((path) => workspace.holds(tree, path))) continue;
    const { forTests, forCode } = await modulesIn(workspace, tree);
    for (const path of forTests) found.add(path);
    left = left.filter((path) => !forCode.has(path));
  }
  return new Set(left.filter((path) => found.has(path)));
}

async function modulesIn(
  workspace: Workspace,
  tree: Snapshot,
): Promise<{ forTests: Set<string>; forCode: Set<string> }> {
  const sources = (await workspace.paths(tree)).filter((path) => path.endsWith(".rs"));
  const texts = await readTexts(workspace, tree, sources);
  const links = new Map<string, { file: string; isForTests: boolean }[]>();

  function visit(items: readonly Item[], parents: ModulePlace[], isInTests: boolean): void {
    for (const item of items.filter(moduleName)) {
      const isForTests = isInTests || item.side !== "code";
      const places = parents.flatMap((parent) => placesOf(item, parent));
      const file = places.find((place) => texts.has(place.file))?.file;
      if (item.inner) visit(item.inner, places, isForTests);
      else if (file) links.get(parents[0]?.file ?? "")?.push({ file, isForTests });
    }
  }
  for (const [file, text] of texts) {
    if (!DECLARES_MODULE.test(text)) continue;
    links.set(file, []);
    // Any file may be the root of a crate.
    visit(itemsOf(text) ?? [], [{ file, folder: file.slice(0, -3) }, crateRoot(file)], false);
  }

  const all = [...links.values()].flat();
  const forTests = new Set(all.filter(({ isForTests }) => isForTests).map(({ file }) => file));
  for (const parent of forTests) for (const { file } of links.get(parent) ?? []) forTests.add(file);
  const ofCode = [...links].flatMap(([parent, own]) => (forTests.has(parent) ? [] : own));
  return { forTests, forCode: new Set(ofCode.filter((link) => !link.isForTests).map(({ file }) => file)) };
}
