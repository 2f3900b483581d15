// A patch as it is shown.
import { count } from "../text/format.ts";
import { printable, shortened } from "../text/text.ts";
import type { Paint } from "./paint.ts";

/** A line that was removed may begin with `---` too, as a comment in SQL does. */
const HEADER = /^(diff |index |(--- |\+\+\+ )("?[ab]\/|\/dev\/null))/;
const BRIEF_LINES = 40;

export function colourDiff(patch: string, paint: Paint): string {
  return printable(patch).replace(/^(?:diff |index |[-+@]).*/gm, (line) => {
    if (HEADER.test(line)) return paint("bold", line);
    return paint(line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "cyan", line);
  });
}

/** The start of a patch, with one heading for each file. */
export function briefDiff(patch: string, paint: Paint): string {
  const lines = patch
    .replace(/^(?:index .*\n)?--- .*\n\+\+\+ .*\n(?=@@)/gm, "")
    .replace(/^GIT binary patch\n(?:(?!diff --git ).*\n)*/gm, "(binary)\n")
    .trimEnd()
    .split("\n");
  const rows = lines.slice(0, BRIEF_LINES).map((line) => {
    const file = /^diff --git .* "?b\/(.*?)"?$/.exec(line)?.[1];
    return file === undefined ? colourDiff(shortened(line, 300), paint) : paint("bold", printable(file));
  });
  const rest = lines.length - rows.length;
  if (rest > 0) rows.push(paint("dim", `… ${count(rest, "more line")}; /diff shows all`));
  return rows.join("\n");
}
