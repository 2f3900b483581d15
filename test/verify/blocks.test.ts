import { expect, test } from "vitest";
import { codes, report } from "../support/citations.ts";
import { block, createProject, fact } from "../support/project.ts";

const TAGS = 'const tags = ["<HK_RESULT>{", "}</HK_RESULT>"];';
const FACT = '{ "file": "a.ts", "startLine": 1, "endLine": 1, "exactText": "one" }';
const good = block([fact("a.ts", 1, "one")]);
const tagged = (json) => `<HK_RESULT>\n${json}\n</HK_RESULT>`;

/** Each input's codes, from one run over them all. */
async function outcomes(inputs, args = []) {
  const project = createProject({ "a.ts": `one\n\ttwo\n${TAGS}\n`, ...inputs }, { git: false });
  const { checks, problems } = await report(project, [...Object.keys(inputs), ...args]);
  const of = (name) =>
    codes({ checks: [...checks, ...problems].filter(({ source }) => source.file === name) });
  return Object.fromEntries(Object.keys(inputs).map((name) => [name, of(name).join(" ")]));
}
const each = (inputs, outcome) => Object.fromEntries(Object.keys(inputs).map((name) => [name, outcome]));

test("a block is read however it is wrapped, and slips with one reading are forgiven", async () => {
  const inputs = {
    inline: `Done. <HK_RESULT>{"facts":[${FACT}]}</HK_RESULT> Bye.`,
    fenceAround: `\`\`\`xml\n${good}\n\`\`\``,
    fenceInside: tagged(`\`\`\`json\n{"facts":[${FACT}]}\n\`\`\``),
    colour: good.replace(/^.*$/gm, "\u001b[1;32m$&\u001b[0m"),
    crlf: `Done.\n${good}\n`.replaceAll("\n", "\r\n"),
    utf16: Buffer.from(`\ufeff${good}`, "utf16le"),
    mentions: `I end with a <HK_RESULT> block, between <HK_RESULT> and </HK_RESULT>.\n${good}\nThat was the \`<HK_RESULT>{...}</HK_RESULT>\` part.`,
    quotesTags: block([fact("a.ts", 3, TAGS)]),
    trailingCommas: tagged(`{"facts":[${FACT.replace(" }", ", }")},],}`),
    rawNewlineAndTab: tagged(
      '{"facts":[{"file":"a.ts","startLine":1,"endLine":2,"exactText":"one\n\ttwo"}]}',
    ),
    numbersAsText: block([{ file: "a.ts", startLine: "1", endLine: "1", exactText: "one" }]),
    emptyOptionals: block([fact("a.ts", 1, "one", { claim: null })], {
      blocked: null,
      absent: null,
      extra: 1,
    }),
    bareObject: `{"facts":[${FACT}]}\n`,
    bareArray: `[${FACT}]`,
    bareWithTags: JSON.stringify([fact("a.ts", 3, TAGS)]),
    startsLikeJson: `[a link](x) and {braces}\n${good}`,
  };
  expect(await outcomes(inputs)).toEqual(each(inputs, "PASS"));
});

test("a broken last block fails, and the good one before it does not stand in", async () => {
  const broken = {
    cutInString: good.slice(0, good.indexOf("one")),
    cutAfterFact: good.slice(0, good.indexOf("]")),
    cutBeforeClosingTag: good.replace("</HK_RESULT>", ""),
    cutAfterOpeningTag: "Now again: <HK_RESULT>\n",
    duplicateKey: tagged(`{"facts":[],"facts":[${FACT}]}`),
    duplicateEscapedKey: tagged(`{"facts":[${FACT.replace("{", '{"\\u0066ile":"b.ts",')}]}`),
    notJson: tagged("All done."),
    notJsonInline: "<HK_RESULT>done</HK_RESULT>",
    empty: "<HK_RESULT></HK_RESULT>",
    singleQuotes: tagged("{'facts': []}"),
    comment: tagged(`{"facts":[${FACT} /* true */]}`),
    missingComma: tagged(`{"facts":[${FACT} ${FACT}]}`),
    unescapedQuote: tagged(`{"facts":[${FACT.replace("one", 'say "one"')}]}`),
    twoObjects: tagged(`{"facts":[${FACT}]}{}`),
    factsNotAList: tagged(`{"facts":${FACT}}`),
    deep: tagged(`{"data":${"[".repeat(100_000)}`),
  };
  const inputs = Object.fromEntries(Object.entries(broken).map(([name, text]) => [name, `${good}\n${text}`]));
  expect(await outcomes(inputs, ["--last"])).toEqual(each(inputs, "BAD_BLOCK"));
  expect(await outcomes(inputs)).toEqual(each(inputs, "PASS BAD_BLOCK"));
});

test("--last takes a second try after a block that was cut off", async () => {
  const inputs = { retry: `${good.slice(0, good.indexOf("one"))}\n${good}` };
  expect(await outcomes(inputs, ["--last"])).toEqual({ retry: "PASS" });
  expect(await outcomes(inputs)).toEqual({ retry: "PASS BAD_BLOCK" });
});

test("a flaw is reported with its line and column", async () => {
  const input = 'Done.\n<HK_RESULT>\n{\n  "facts": [],\n  "facts": []\n}\n</HK_RESULT>';
  const { problems } = await report(createProject({}, { git: false }), [], { input });
  expect(problems).toEqual([
    {
      code: "BAD_BLOCK",
      error: expect.stringMatching(/line 5, column 3: .*"facts".* twice/),
      source: { file: "<stdin>", line: 5 },
    },
  ]);
});

test("an input with no usable claim fails", async () => {
  expect(
    await outcomes({
      empty: "",
      prose: "All the tests pass.",
      noFacts: block([]),
      emptyArray: "[]",
      brokenBare: `{"facts":[${FACT}`,
      blocked: block([fact("a.ts", 1, "one")], { blocked: "No database." }),
    }),
  ).toEqual({
    empty: "NO_BLOCK",
    prose: "NO_BLOCK",
    noFacts: "NO_FACTS",
    emptyArray: "NO_FACTS",
    brokenBare: "BAD_BLOCK",
    blocked: "PASS BLOCKED",
  });
});

test.each([
  [`\`\`\`json\n[${FACT}]\n\`\`\``, "only between the tags"],
  ["Text\r```1:1:a.ts\rone\r```\r", "end in CR alone"],
])("an input that nearly has a claim is told what it lacks: %j", async (input, words) => {
  const { problems } = await report(createProject({}, { git: false }), [], { input });
  expect(problems).toMatchObject([{ code: "NO_BLOCK", error: expect.stringContaining(words) }]);
});
