import { expect, test } from "vitest";
import { CART, cartLines, checksOf, codes } from "../support/citations.ts";
import { createProject, fact } from "../support/project.ts";

const at = (startLine, endLine, exactText) => ({ file: "cart.ts", startLine, endLine, exactText });
const cart = () => createProject({ "cart.ts": CART }, { git: false });

test("what the rule ignores is ignored in the file and in the quote", async () => {
  const project = createProject(
    {
      "crlf.txt": "\ufeffone  \r\ntwo\t\r\n",
      "twice.txt": "\ufeff\ufeff\ufeffone\n\ufefftwo",
      "plain.txt": "one\ntwo",
      "utf16le.txt": Buffer.from("\ufeffone\r\ntwo\r\n", "utf16le"),
      "utf16be.txt": Buffer.from("\ufeffone\ntwo\n", "utf16le").swap16(),
      "nfd.txt": "cafe\u0301\n",
      "nfc.txt": "caf\u00e9\n",
    },
    { git: false },
  );
  const facts = [
    ...["crlf.txt", "twice.txt", "plain.txt", "utf16le.txt", "utf16be.txt"].flatMap((file) =>
      ["one\ntwo", "\ufeffone \r\ntwo\r\n"].map((exactText) => ({
        file,
        startLine: 1,
        endLine: 2,
        exactText,
      })),
    ),
    fact("nfd.txt", 1, "caf\u00e9"),
    fact("nfc.txt", 1, "cafe\u0301"),
  ];
  expect(codes({ checks: await checksOf(project, facts) })).toEqual(facts.map(() => "PASS"));
});

test("only LF ends a line, and the final newline starts none", async () => {
  const project = createProject({ "a.txt": "a\rb\u2028c\fd\nlast\n" }, { git: false });
  const checks = await checksOf(project, [
    fact("a.txt", 1, "a\rb\u2028c\fd"),
    fact("a.txt", 2, "last"),
    fact("a.txt", 2, "last\n"),
  ]);
  expect(codes({ checks })).toEqual(["PASS", "PASS", "WRONG_LINES"]);
  expect(checks[2].correction).toEqual(fact("a.txt", 2, "last"));
});

test("V6: a range past the end gives the length, and a true quote six lines off gives the correction", async () => {
  const [past, off, pastButTrue] = await checksOf(cart(), [
    at(290, 294, "a\nb\nc\nd\ne"),
    at(10, 11, cartLines(4, 5)),
    at(290, 291, cartLines(4, 5)),
  ]);
  expect(past).toMatchObject({
    code: "OUT_OF_RANGE",
    lineCount: 16,
    error: expect.stringContaining("16 lines"),
  });
  expect(off).toMatchObject({ code: "WRONG_LINES", correction: at(4, 5, cartLines(4, 5)) });
  expect(pastButTrue).toMatchObject({ code: "WRONG_LINES", correction: at(4, 5, cartLines(4, 5)) });
});

test("a quote must be all of its range and no more, and its correction keeps its claim", async () => {
  const claim = "The sum starts at zero";
  const checks = await checksOf(cart(), [
    at(4, 4, `${cartLines(4)}\n  invented();`),
    at(4, 5, cartLines(4)),
    { ...at(4, 4, cartLines(4, 5)), claim },
  ]);
  expect(codes({ checks })).toEqual(["TEXT_DIFFERS", "WRONG_LINES", "WRONG_LINES"]);
  expect(checks[2].correction).toEqual({ ...at(4, 5, cartLines(4, 5)), claim });
});

test("a quote with several places gets candidates, nearest first, and no correction", async () => {
  const [check] = await checksOf(cart(), [at(15, 15, "}")]);
  expect(check).toMatchObject({ code: "WRONG_LINES", candidates: [{ startLine: 16 }, { startLine: 12 }] });
  expect(check.correction).toBeUndefined();
});

test("a slip of form is INEXACT, at the cited lines or away from them, and its correction passes", async () => {
  const slips = [
    [4, 5, "let sum = 0;\nfor (const item of items) {"],
    [4, 5, "\tlet sum = 0;\n\tfor (const item of items) {"],
    [4, 5, "4\t  let sum = 0;\n5\t  for (const item of items) {"],
    [4, 5, "     4→  let sum = 0;\n     5→  for (const item of items) {"],
    [4, 5, "4:  let sum = 0;\n5:  for (const item of items) {"],
    [4, 5, "4 |   let sum = 0;\n5 |   for (const item of items) {"],
    [9, 9, "item.price * item.count"],
    [4, 5, "sum = 0;\n  for (const item"],
    [3, 12, "export function total(items) {\n  ...\n}"],
    [3, 11, "export function total(items) {\n  // ... the loop\n  return round(sum);"],
    [5, 9, "for (const item of items) { ... sum += item.price"],
    [7, 7, '      throw new Error(\\"too many\\");'],
    [4, 5, "  let sum = 0;\\n  for (const item of items) {"],
  ];
  const project = cart();
  for (const shift of [0, 20]) {
    const checks = await checksOf(
      project,
      slips.map(([start, end, text]) => at(start + shift, end + shift, text)),
    );
    expect(checks.map(({ code, correction }) => ({ code, correction }))).toEqual(
      slips.map(([start, end]) => ({ code: "INEXACT", correction: at(start, end, cartLines(start, end)) })),
    );
    const again = await checksOf(
      project,
      checks.map(({ correction }) => correction),
    );
    expect(new Set(codes({ checks: again }))).toEqual(new Set(["PASS"]));
  }
});

test("an altered quote, or one with lines left out unmarked, never passes and gets no correction", async () => {
  const altered = [
    at(6, 6, "    if (item.count >= 100) {"),
    at(6, 6, "    if (item.count > 10"),
    at(15, 15, "  return items.length =="),
    at(4, 4, "  let Sum = 0;"),
    at(4, 4, "  letsum = 0;"),
    at(7, 7, "      throw new Error('too many');"),
    at(4, 11, `${cartLines(4)}\n${cartLines(11)}`),
    at(12, 14, `${cartLines(12)}\n${cartLines(14)}`),
    at(4, 5, `${cartLines(5)}\n${cartLines(4)}`),
    at(3, 12, `${cartLines(11)}\n...\n${cartLines(3)}`),
    at(3, 12, `${cartLines(3)}\n...\n  return sum;`),
    at(3, 3, "export function total(...items) {"),
    at(3, 3, "..."),
  ];
  for (const check of await checksOf(cart(), altered)) {
    expect(check).toMatchObject({ code: "TEXT_DIFFERS", actual: expect.any(String) });
    expect(check.correction).toBeUndefined();
  }
});

test("an invisible difference is spelled out, however far along the line it is", async () => {
  const long = "x".repeat(5000);
  const project = createProject({
    "a.txt": `admin\u200b = true\n${long} 1\n`,
    "old.txt": Buffer.from("caf\u00e9\n", "latin1"),
  });
  const [hidden, far, old] = await checksOf(project, [
    fact("a.txt", 1, "admin = true"),
    fact("a.txt", 2, `${long} 2`),
    fact("old.txt", 1, "caf\u00e9"),
  ]);
  expect(hidden.diff).toBe("- admin = true\n+ admin<U+200B> = true");
  expect(far.diff).toMatch(/^- …x{39} 2\n\+ …x{39} 1$/);
  expect(old.error).toContain("not UTF-8");
});

test("an invalid fact fails with the name of its field, and is never dropped", async () => {
  const good = at(4, 4, cartLines(4));
  const cases = [
    [{ ...good, file: undefined }, '"file" is missing'],
    [{ ...good, startLine: 0 }, '"startLine"'],
    [{ ...good, startLine: 4.5 }, '"startLine"'],
    [{ ...good, endLine: "four" }, '"endLine"'],
    [{ ...good, endLine: 3 }, '"endLine" (3) is before'],
    [{ ...good, exactText: " \n" }, '"exactText"'],
    [{ ...good, at: "during" }, '"at"'],
    [{ ...good, at: "before" }, "--before"],
    [{ ...good, claim: 7 }, '"claim"'],
    ["cart.ts:4", "must be an object"],
    [null, "must be an object"],
  ];
  const checks = await checksOf(cart(), [...cases.map(([raw]) => raw), good]);
  expect(checks.map(({ code, error }) => [code, error])).toEqual([
    ...cases.map(([, words]) => ["INVALID_FACT", expect.stringContaining(words)]),
    [undefined, undefined],
  ]);
});
