// What Tab can complete: commands, the names that follow them, and `@files`.
import { loadConfig, workflowFolders } from "../../runtime/config/config.ts";
import { diskFiles } from "../../verify/files/disk.ts";
import { BUILT_IN_EXECUTORS } from "../../workflow/load/schema.ts";
import { workflowsIn } from "../../workflow/load/sources.ts";
import type { Complete, Suggestion } from "../input/composer.ts";
import { COMMANDS } from "./commands/commands.ts";

const MOST_FILES = 50;

const beginning = (typed: string, all: readonly Suggestion[]): Suggestion[] =>
  all.filter(({ text }) => text.startsWith(typed));

/** Paths that begin with what was typed, then names that do, then paths that hold it. */
function matchingFiles(typed: string, files: readonly string[]): Suggestion[] {
  const wanted = typed.toLowerCase();
  const ranks: string[][] = [[], [], []];
  for (const file of files) {
    const path = file.toLowerCase();
    if (!path.includes(wanted)) continue;
    const rank = ranks[path.startsWith(wanted) ? 0 : path.includes(`/${wanted}`) ? 1 : 2];
    if (rank && rank.length < MOST_FILES) rank.push(file);
  }
  return ranks.flat().map((file) => ({ text: /\s/.test(file) ? `@"${file}"` : `@${file}` }));
}

/** Names are looked up when they are first wanted, and again after `forget`. `onLoaded` asks for a redraw. */
export function completer(root: string, onLoaded: () => void): { complete: Complete; forget(): void } {
  const known = new Map<string, string[]>();

  function names(kind: string, load: () => string[] | Promise<string[]>): string[] {
    if (!known.has(kind)) {
      known.set(kind, []);
      // What cannot be listed cannot be completed. The command itself says why.
      void Promise.resolve()
        .then(load)
        .then(
          (loaded) => void known.set(kind, loaded),
          () => {},
        )
        .then(onLoaded);
    }
    return known.get(kind) ?? [];
  }

  function suggestions(lead: string, word: string): Suggestion[] {
    const among = (all: readonly string[]): Suggestion[] =>
      beginning(
        word,
        all.toSorted().map((text) => ({ text })),
      );
    if (word.startsWith("@")) {
      return matchingFiles(
        word.slice(1),
        names("files", () => diskFiles(root).list()),
      );
    }
    if (lead === "" && word !== "") {
      return beginning(
        word,
        COMMANDS.map(({ name, summary }) => ({ text: `/${name}`, note: summary })),
      );
    }
    if (/^\/(dry-)?run +$/.test(lead)) {
      return among(names("workflows", () => [...workflowsIn(workflowFolders(root)).keys()]));
    }
    if (!/^\/executor +$/.test(lead)) return [];
    return among(
      names("executors", () => [
        ...new Set([...BUILT_IN_EXECUTORS, ...Object.keys(loadConfig(root).executors)]),
      ]),
    );
  }

  return {
    complete({ text, cursor }) {
      const word =
        text
          .slice(Math.max(0, cursor - 300), cursor)
          .split(/\s/)
          .at(-1) ?? "";
      const from = cursor - word.length;
      return { from, suggestions: suggestions(text.slice(0, from), word) };
    },
    forget: () => known.clear(),
  };
}
