import { expect, test } from "vitest";
import { block, fact } from "../support/project.ts";
import { RED, skipping } from "../proof/shop.ts";
import { also, BUGGY, FIXED, saying, setUp, writing } from "./cart.ts";

const PLAN = saying({
  parts: [
    { title: "Code", brief: "Mend the total.", write: ["lib/cart.js"] },
    { title: "Manual", brief: "Describe it.", write: ["docs/**"] },
  ],
});
const CODE = writing({ "lib/cart.js": FIXED }, { currentWork: "An empty cart is 0." });
const MANUAL = writing({ "docs/cart.md": "# Carts" });

test(
  "delegate asks when the task is unclear, and gives each part the results so far",
  { tags: ["make"] },
  async () => {
    const { project, run, resume, brief } = setUp({
      "planning#1/assess": saying({ question: "Zero or an error?", parts: [] }),
      assess: PLAN,
      "work/parts#1/part": CODE,
      "work/parts#2/part": MANUAL,
    });
    expect(await run("delegate", "Handle empty carts", "--yes")).toMatchObject({
      exitCode: 3,
      reason: "question",
    });
    const result = await resume("--answer", "Zero, please");

    expect(result.status).toBe("accepted");
    expect(brief("assess")).toMatch(/You asked: Zero or an error\?\nThe answer: Zero, please/);
    expect(brief("#2/part")).toContain('"Code" (changed: lib/cart.js):\nAn empty cart is 0.');
    expect(result.events("check.finished")).toHaveLength(2);
    expect(project.read("docs/cart.md")).toBe("# Carts\n");
  },
);

test("a part cannot write in another part's scope", { tags: ["make"] }, async () => {
  const { project, run } = setUp({ assess: PLAN, part: also(CODE, MANUAL.write) });
  expect((await run("delegate", "Handle empty carts")).reason).toBe("scope");
  expect(project.git("status", "--short")).toBe("");
});

test("the plan cannot give a part more than the user allowed", { tags: ["make"] }, async () => {
  const { project, run } = setUp({ assess: PLAN, part: CODE });
  expect((await run("delegate", "Handle empty carts", "-i", "write=lib/**")).message).toMatch(
    /docs\/\*\* is not within/,
  );
  expect(project.exists("docs")).toBe(false);
});

test("a part that only says it is done fails, in a project with no tests too", async () => {
  const { run } = setUp(
    { assess: PLAN, part: block([fact("lib/cart.js", 1, BUGGY)]) },
    { "lib/cart.js": `${BUGGY}\n` },
  );
  expect((await run("delegate", "Handle empty carts")).phase("work/parts#1/idle").status).toBe("failed");
});

test("a part cannot turn a red suite green by skipping its test", async () => {
  const path = "test/cart.test.js";
  const script = {
    assess: saying({ parts: [{ title: "Code", brief: "Mend the total.", write: ["**"] }] }),
    part: writing({ [path]: skipping(RED[path], "counts the quantity") }),
  };
  const result = await setUp(script, RED).run("delegate", "Count the quantity", "-i", "test=node --test");
  expect(result).toMatchObject({ exitCode: 1, reason: "tests" });
  expect(result.events("attempt.judged").at(-1).faults).toMatchObject([{ code: "SILENCED" }]);
});
