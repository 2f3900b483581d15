// A Makefile: the rules that the tests go through, and the variables that only those rules use.
import { type Block, mixLines } from "./blocks.ts";
import type { Splitter } from "./splitter.ts";
import { testSteps, wordsIn } from "./steps.ts";

const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.-]+)[ \t]*(?::{1,3}|[?+!])?=/;
const RULE = /^([^\s#:=][^#:=\n]*):/;

export const makefile: Splitter = {
  matches: (path) => /(^|\/)Makefile$/.test(path),
  mix(code, tests, command) {
    const names = new Set([code, tests].flatMap((text) => testNames(statementsOf(text), command)));
    return mixLines(code, tests, (text) =>
      statementsOf(text).map((block) => (names.has(block.name) ? { ...block, side: "test" } : block)),
    );
  },
};

/** A rule is named by its targets, and a variable as `$NAME`. */
function statementsOf(text: string): Block[] {
  const blocks: Block[] = [];
  let [rule, pending, isContinued]: [Block | undefined, string, boolean] = [undefined, "", false];
  for (const line of text.split(/(?<=\n)/)) {
    const last = blocks.at(-1);
    if (last && (isContinued || (last === rule && line.startsWith("\t")))) {
      last.text += pending + line;
      pending = "";
    } else if (/^\s*(#|$)/.test(line)) {
      pending += line;
      continue;
    } else {
      const variable = ASSIGNMENT.exec(line)?.[1];
      const targets = variable ? undefined : RULE.exec(line)?.[1]?.trim();
      const name = variable ? `$${variable}` : targets === ".PHONY" ? line : (targets ?? line);
      blocks.push({ name, side: "code", text: pending + line });
      [rule, pending] = [targets ? blocks.at(-1) : undefined, ""];
    }
    isContinued = line.endsWith("\\\n");
  }
  return [...blocks, { name: "", side: "code", text: pending }];
}

function testNames(blocks: readonly Block[], command: string): string[] {
  const texts = new Map<string, string>();
  for (const { name, text } of blocks) texts.set(name, (texts.get(name) ?? "") + text.replace(/^#.*/gm, ""));
  const variablesIn = (text: string): string[] =>
    [...text.matchAll(/\$[({]([\w.-]+)/g)].map(([, name]) => `$${name}`);
  // A rule that makes a file is part of the build.
  const steps = new Map([...texts].filter(([name]) => /^[\w-]+$/.test(name) && !isProgram(name)));
  function isProgram(name: string): boolean {
    return /-o +\$@/.test(texts.get(name) ?? "");
  }
  const rules = testSteps(steps, ["test", "check", ...wordsIn(command)], (_, text) => wordsIn(text));

  const usedBy = (names: Iterable<string>): Set<string> => {
    const used = new Set(names);
    for (const name of used) for (const other of variablesIn(texts.get(name) ?? "")) used.add(other);
    return used;
  };
  const ofCode = usedBy([...texts.keys()].filter((name) => !rules.has(name) && !/^\$[\w.-]+$/.test(name)));
  const isTestSide = (name: string): boolean => rules.has(name) || !ofCode.has(name);
  return [...[...usedBy(rules)].filter(isTestSide), ...[...rules].map((name) => `.PHONY: ${name}\n`)];
}
