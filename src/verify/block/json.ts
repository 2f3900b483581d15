import { printParseErrorCode, visit } from "jsonc-parser";
import { shortened } from "../../text/text.ts";
import { tryParse } from "../../text/try-parse.ts";
import { limits } from "../limits.ts";
import { outline, type Outline, stringEnd } from "./outline.ts";

/** What is wrong, as a clause, and where. */
export interface Flaw {
  flaw: string;
  offset: number;
}

export type ParsedJson = { value: unknown } & Pick<Outline, "end" | "items">;

const FLAWS: Record<string, string> = {
  InvalidSymbol: "there is text here that is not JSON",
  PropertyNameExpected: "a key in double quotes was expected",
  ValueExpected: "a value was expected",
  ColonExpected: "a colon was expected",
  CommaExpected: "a comma was expected, or a quote mark in a string was not escaped",
  CloseBraceExpected: 'it ends before its closing "}"',
  CloseBracketExpected: 'it ends before its closing "]"',
  UnexpectedEndOfString: "it ends inside a string",
  InvalidCommentToken: "JSON has no comments",
  InvalidEscapeCharacter: "a backslash in a string must be doubled",
  InvalidUnicode: "a backslash in a string must be doubled",
  InvalidCharacter: "a string holds a control character",
};

/**
 * Parses the object or array that opens at `start`. Slips with one reading are forgiven: a trailing comma,
 * and a raw newline or tab in a string. Nothing is ever completed, and a duplicate key is a flaw.
 */
export function parseJsonAt(text: string, start: number): ParsedJson | Flaw {
  const { end, closed, tooDeep, keys, items } = outline(text, start);
  if (tooDeep) return { flaw: `it is nested more than ${limits.nesting} levels deep`, offset: end - 1 };
  const json = text.slice(start, end);
  const strict = closed ? tryParse(json) : undefined;
  if (strict !== undefined && countKeys(strict) === keys) return { value: strict, end, items };

  const found = firstFlaw(json);
  if (found) return { flaw: found.flaw, offset: start + found.offset };
  const value = tryParse(withoutSlips(json));
  return value === undefined ? { flaw: "it is not JSON", offset: start } : { value, end, items };
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else for (const key in value) count += 1 + countKeys((value as Record<string, unknown>)[key]);
  return count;
}

function rewrite(json: string, inString: (text: string) => string, between = (text: string) => text): string {
  let result = "";
  let done = 0;
  for (let open = json.indexOf('"'); open !== -1; open = json.indexOf('"', done)) {
    const end = stringEnd(json, open) + 1;
    result += between(json.slice(done, open)) + inString(json.slice(open, end));
    done = end;
  }
  return result + between(json.slice(done));
}

/** The same JSON at the same offsets, with the raw newlines and tabs in its strings blanked out. */
export const masked = (json: string): string => rewrite(json, (text) => text.replace(/[\t\r\n]/g, " "));

function withoutSlips(json: string): string {
  return rewrite(
    json,
    (text) => text.replace(/[\t\r\n]/g, (character) => JSON.stringify(character).slice(1, -1)),
    (text) => text.replace(/,(?=\s*[\]}])/g, ""),
  );
}

function firstFlaw(json: string): Flaw | undefined {
  let first: Flaw | undefined;
  const stop = new Error("The first flaw is found.");
  const report = (flaw: string, offset: number): never => {
    first = { flaw, offset };
    // The visitor would go on and try to recover, which has no bound on its depth.
    throw stop;
  };
  const seen: Set<string>[] = [];
  try {
    visit(
      masked(json),
      {
        onObjectBegin: () => void seen.push(new Set()),
        onObjectEnd: () => void seen.pop(),
        onObjectProperty(key, offset) {
          if (seen.at(-1)?.has(key)) {
            report(`the key ${shortened(JSON.stringify(key), 40)} is given twice`, offset);
          }
          seen.at(-1)?.add(key);
        },
        onError: (code, offset) => report(FLAWS[printParseErrorCode(code)] ?? "it is not JSON", offset),
      },
      { allowTrailingComma: true, disallowComments: true },
    );
  } catch (error) {
    if (error !== stop) throw error;
  }
  return first;
}
