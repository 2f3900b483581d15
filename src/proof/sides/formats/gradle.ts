// build.gradle and build.gradle.kts: the statements that configure test tasks.
import { type Block, DEEPEST, mixBlocks } from "./blocks.ts";
import type { Splitter } from "./splitter.ts";

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\w+|[^ \t]/g;
const TEST_TASK =
  /^((tasks\.)?(test|\w+Test|testing|testOptions|jacocoTest\w+)(\.|\{|$)|tasks?\b.*(["'](test|\w+Test)["']|[<(:,]Test\b)|task\w+\(type:Test\b|val\w*[tT]estbytasks)/;
const HOLDS_TASKS = /^(tasks|sourceSets|allprojects|subprojects|android|afterEvaluate|project\(.*\))\{$/;

export const gradle: Splitter = {
  matches: (path) => /(^|\/)build\.gradle(\.kts)?$/.test(path),
  mix: (code, tests) =>
    mixBlocks(statementsOf(`\n${code}`, 0), statementsOf(`\n${tests}`, 0))?.replace(/^\n/, ""),
};

/** Each begins with the line end before it. */
function statementsOf(text: string, level: number): Block[] | undefined {
  const blocks: Block[] = [];
  let [start, depth, head, body] = [0, 0, "", 0];
  function finish(end: number): void {
    const own = text.slice(start, end);
    const inner =
      HOLDS_TASKS.test(head) && level < DEEPEST
        ? statementsOf(text.slice(body, text.lastIndexOf("}", end)), level + 1)
        : undefined;
    const name = head.replace(/=.*/, "");
    if (inner) {
      const side =
        inner.length > 1 && inner.slice(0, -1).every((it) => it.side !== "code") ? "helper" : "code";
      inner.push({ name: "}", side: "code", text: text.slice(text.lastIndexOf("}", end), end) });
      blocks.push({ name, side, text: text.slice(start, body), inner });
    } else blocks.push({ name, side: TEST_TASK.test(name.slice(0, 200)) ? "test" : "code", text: own });
    [start, head, body] = [end, "", 0];
  }
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "\n") {
      if (depth === 0 && head !== "") finish(index);
    } else if (!/^\/[/*]/.test(token)) {
      if (body === 0) head += token;
      if (token === "{" && body === 0) body = index + 1;
      if ("{([".includes(token)) depth++;
      if ("})]".includes(token) && --depth < 0) return undefined;
    }
  }
  if (depth > 0) return undefined;
  if (head !== "") finish(text.length);
  return [...blocks, { name: "", side: "code", text: text.slice(start) }];
}
