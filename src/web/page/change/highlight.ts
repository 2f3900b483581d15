// Colours a file's syntax, and marks the words that changed within a line.
import { common, createLowlight } from "lowlight";
import { type HunkData, type HunkTokens, markEdits, tokenize } from "react-diff-view";

/** Colouring holds up the page, and a long line can take quadratic time. Past these, lines stay plain. */
const MOST_CHARACTERS = 150_000;
const MOST_LINES = 20_000;
const LONGEST_LINE = 2000;

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ["vue", "svelte", "htm"], kotlin: ["gradle"], json: ["jsonl", "json5"] });
const highlighter = {
  highlight: (text: string, language: string) => lowlight.highlight(language, text).children,
};

function isSmall(hunks: readonly HunkData[]): boolean {
  const lengths = hunks.flatMap(({ changes }) => changes.map(({ content }) => content.length + 1));
  return (
    hunks.every(({ newStart, oldStart }) => Math.max(newStart, oldStart) <= MOST_LINES) &&
    lengths.every((length) => length <= LONGEST_LINE) &&
    lengths.reduce((sum, length) => sum + length, 0) <= MOST_CHARACTERS
  );
}

/** Nothing for hunks that are too large. Only a whole file is sure to be coloured rightly. */
export function tokensOf(path: string, hunks: HunkData[]): HunkTokens | undefined {
  if (!isSmall(hunks)) return undefined;
  const language = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const enhancers = [markEdits(hunks, { type: "block" })];
  return lowlight.registered(language)
    ? tokenize(hunks, { highlight: true, refractor: highlighter, language, enhancers })
    : tokenize(hunks, { enhancers });
}
