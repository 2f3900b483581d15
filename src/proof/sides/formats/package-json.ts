// package.json: the scripts that the tests go through, and the runners' settings.
import { applyEdits, modify } from "jsonc-parser";
import { tryParse } from "../../../text/try-parse.ts";
import { isRecord } from "../../../verify/claims.ts";
import { differing, isSameWithout, tableAt, valueAt } from "./data.ts";
import type { Splitter } from "./splitter.ts";
import { testSteps, wordsIn } from "./steps.ts";

const SETTINGS = "jest jest-junit mocha ava vitest c8 nyc tap jasmine karma borp".split(" ");

export const packageJson: Splitter = {
  matches: (path) => /(^|\/)package\.json$/.test(path),
  mix(code, tests, command) {
    const [ours, theirs] = [tryParse(code), tryParse(tests)];
    if (!isRecord(ours) || !isRecord(theirs)) return undefined;
    const scripts = new Set([...testScripts(ours, command), ...testScripts(theirs, command)]);
    // A script that the test side calls must be there, even if it only builds.
    const called = [...scripts].flatMap((name) => wordsIn(String(valueAt(theirs, ["scripts", name]))));
    const lacking = called.filter((name) => valueAt(ours, ["scripts", name]) === undefined);
    const inScripts = (name: string): string[] => ["scripts", name];

    const own = differing(ours, theirs, [...SETTINGS.map((key) => [key]), ...[...scripts].map(inScripts)]);
    if (own.length === 0) return code;
    if (isSameWithout(ours, theirs, own)) return tests;
    if (!isRecord(ours.scripts ?? {})) return undefined;
    const indent = /^[ \t]+/m.exec(code)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
    return [...own, ...differing(ours, theirs, [...new Set(lacking)].map(inScripts))].reduce(
      (text, path) => applyEdits(text, modify(text, path, valueAt(theirs, path), { formattingOptions })),
      code,
    );
  },
};

function testScripts(manifest: Record<string, unknown>, command: string): Set<string> {
  const scripts = new Map(
    Object.entries(tableAt(manifest, ["scripts"])).map(([name, text]) => [name, String(text)]),
  );
  // npm-run-all and concurrently take `test:*` and `npm:test:*`.
  const namedIn = (text: string): string[] =>
    wordsIn(text.replaceAll("npm:", "")).flatMap((word) =>
      /^\w[\w:-]*\*+$/.test(word)
        ? [...scripts.keys()].filter((name) => name.startsWith(word.slice(0, word.indexOf("*"))))
        : word,
    );
  return testSteps(scripts, ["test", ...namedIn(command)], (name, text) => [
    `pre${name}`,
    `post${name}`,
    ...namedIn(text),
  ]);
}
