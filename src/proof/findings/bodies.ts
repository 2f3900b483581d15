// Where a test is written. It goes by indentation, so it needs no parser for the language.
import { lastName, SEPARATOR, type Test } from "../runs/test-run.ts";

export interface Body {
  line: number;
  /** The name on its first line. */
  name: string | undefined;
  text: string;
  /** Without its name and its layout, so that a renamed or reformatted test is the same. */
  essence: string;
}

const NAMES =
  /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`|\b(?:def|fn|func|fun|void)\s+(?:\(.*?\)\s*)?(\w+)/g;
const LONGEST_LINE = 1000;

/** The body of each of a file's tests that can be found in it, by id. */
export function bodiesIn(text: string, tests: readonly Test[]): Map<string, Body> {
  const lines = text.split(/\r?\n/);
  const declared = tests.every(({ line }) => line !== undefined)
    ? new Map<string, number[]>()
    : linesByName(lines);
  const namesakes = new Map<string, number>();
  const blocks = new Map<number, Body>();
  const bodies = new Map<string, Body>();

  function lineOf(test: Test): number | undefined {
    const own = lastName(test).replace(/ #\d+$/, "");
    const place = namesakes.get(own) ?? 0;
    namesakes.set(own, place + 1);
    // A case of a table is written in the function that has the table.
    const others = [
      own.replaceAll("_", " "),
      own.replace(/\s*[[(].*$/, ""),
      ...test.id.split(SEPARATOR).toReversed(),
    ];
    const exact = declared.get(own);
    return exact?.[place] ?? exact?.[0] ?? others.map((name) => declared.get(name)?.[0]).find(Boolean);
  }

  for (const test of tests) {
    const line = test.line ?? lineOf(test);
    if (line === undefined || line > lines.length) continue;
    const body = blocks.get(line) ?? blockAt(lines, line - 1);
    blocks.set(line, body);
    bodies.set(test.id, body);
  }
  return bodies;
}

/** One that is only commented out, or has lost the name that made it a test, is still in `text`. */
export function isErased(body: Body | undefined, text = ""): boolean {
  if (!body) return false;
  const [head = "", ...rest] = body.text.split("\n");
  const hasRest = rest.length > 0 && text.replaceAll("\r\n", "\n").includes(rest.join("\n"));
  return !hasRest && !text.includes(head.trim());
}

/** Only the first name on a line can be that of a test. */
function nameOn(line: string): string | undefined {
  const [match] = line.slice(0, LONGEST_LINE).matchAll(NAMES);
  return match
    ?.slice(1)
    .find((part) => part !== undefined)
    ?.replace(/\\(.)/g, "$1");
}

function linesByName(lines: readonly string[]): Map<string, number[]> {
  const found = new Map<string, number[]>();
  lines.forEach((text, at) => {
    const name = nameOn(text);
    if (name === undefined || /^\s*(import|from|expect|assert|return)\b/.test(text)) return;
    if (!found.has(name)) found.set(name, []);
    found.get(name)?.push(at + 1);
  });
  return found;
}

const indentOf = (line: string): number => (line.trim() === "" ? Infinity : line.search(/\S/));

function blockAt(lines: readonly string[], first: number): Body {
  const endOf = (start: number): number => {
    const depth = indentOf(lines[start] ?? "");
    let end = start + 1;
    const goesOn = (line: string): boolean =>
      indentOf(line) > depth || (indentOf(line) === depth && /^\s*[)\]}{]/.test(line));
    while (end < lines.length && goesOn(lines[end] ?? "")) end++;
    return end;
  };
  // A decorator may hold a list of cases, and adding one edits no test.
  let start = first;
  while (/^\s*(@|#\[)/.test(lines[start] ?? "") && endOf(start) < lines.length) start = endOf(start);

  const text = lines.slice(start, endOf(start)).join("\n").trimEnd();
  const [head = "", ...rest] = text.split("\n");
  const nameless = [head.slice(0, LONGEST_LINE).replace(new RegExp(NAMES.source), ""), ...rest].join("");
  return { line: start + 1, name: nameOn(head), text, essence: nameless.replace(/[\s'"`,;]/g, "") };
}
