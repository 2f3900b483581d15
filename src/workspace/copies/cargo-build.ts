import { basename } from "node:path";
import { statsOf } from "./mirror.ts";

/** Cargo's build folder takes minutes to make again. It can stay as the files change, since cargo sees which did. */
export const isCargoBuild = (top: string, path: string): boolean =>
  basename(path) === "target" && statsOf(top, `${path}/.rustc_info.json`) !== undefined;
