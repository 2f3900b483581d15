// Whatever a user or a model wrote goes in a code span, where GitHub makes no link, image, mention or HTML of it.
import { count } from "../text/format.ts";
import { oneLine } from "../text/text.ts";

/** A fence that is longer than any run of backticks in the text, so that the text stays text. */
export const fenceFor = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

export const quote = (raw: string): string => {
  const text = oneLine(raw, 300) || " ";
  const fence = fenceFor(text, 1);
  return text.includes("`") ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
};

/** A table ends a cell at any bar that has no backslash before it, even in a code span. */
export const row = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

/** As many lines as fit, and then how many did not. */
export function fitted(lines: readonly string[], room: number): string {
  let used = 0;
  const kept = lines.filter((line) => (used += line.length + 1) <= room);
  const rest = lines.length - kept.length;
  return (
    kept.join("\n") +
    (rest > 0 ? `\n\n${count(rest, "more line")} did not fit. The JSON receipt has everything.` : "")
  );
}
