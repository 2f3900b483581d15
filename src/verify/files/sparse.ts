import { gitText, records } from "../../process/git.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import type { FileRead, Files } from "./files.ts";

/** The files of `disk`, and from `index` those that a sparse checkout leaves off it. Git runs at `place`. */
export function withSparseFiles(disk: Files, index: Files, place: LaunchOptions): Files {
  let listing: Promise<Set<string>> | undefined;
  async function listSkipped(): Promise<Set<string>> {
    const rows = records(await gitText(place, ["ls-files", "-z", "-t"]));
    return new Set(rows.filter((row) => row.startsWith("S ")).map((row) => row.slice("S ".length)));
  }

  async function* read(paths: readonly string[]): AsyncGenerator<FileRead> {
    const skipped: string[] = [];
    for await (const file of disk.read(paths)) {
      const isMissing = "refusal" in file && file.refusal === "missing";
      if (isMissing && (await (listing ??= listSkipped())).has(file.path)) skipped.push(file.path);
      else yield file;
    }
    if (skipped.length > 0) yield* index.read(skipped);
  }

  return { ...disk, read };
}
