// Where the file of a `mod name;` is.
import { posix } from "node:path";
import type { Item } from "./items.ts";

export interface ModulePlace {
  file: string;
  /** The folder of the modules that it declares. */
  folder: string;
  /** It is a `mod name { … }` in that file. */
  isInline?: boolean;
}

export const moduleName = ({ name }: Item): string | undefined => /^mod (?:r#)?(\S+)/.exec(name)?.[1];

export const crateRoot = (file: string): ModulePlace => ({ file, folder: posix.dirname(file) });

/** The places that the compiler tries for a module that is declared in `parent`. */
export function placesOf(item: Item, parent: ModulePlace): ModulePlace[] {
  const folder = posix.join(parent.folder, item.path ?? moduleName(item) ?? "");
  if (item.inner) return [{ file: parent.file, folder, isInline: true }];
  if (item.path) {
    return [crateRoot(parent.isInline ? folder : posix.join(posix.dirname(parent.file), item.path))];
  }
  return [`${folder}.rs`, `${folder}/mod.rs`].map((file) => ({ file, folder }));
}
