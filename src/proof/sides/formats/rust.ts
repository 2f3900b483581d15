// Rust source: the items that are compiled only for tests.
import { itemsOf } from "../../rust/items.ts";
import { mixBlocks } from "./blocks.ts";
import type { Splitter } from "./splitter.ts";

export const rust: Splitter = {
  matches: (path) => path.endsWith(".rs"),
  isSource: true,
  mix: (code, tests) => mixBlocks(itemsOf(code), itemsOf(tests)),
};
