import { expect, test } from "vitest";
import { block, fact } from "../support/project.ts";
import { GREEN, testFile } from "../proof/shop.ts";
import { also, CART, NO_FINDINGS, OLD_TEST, saying, setUp, writing } from "./cart.ts";

const COUNT = { "lib/count.js": "exports.count = (prices) => prices.length;" };
const TEST = { "lib/count.test.js": 'require("assert").equal(require("./count.js").count([5]), 1);' };
const designing = (tests, quote = fact("Makefile", 1, "test:")) =>
  saying({ design: "A count function.", files: ["lib/count.js"], tests }, [quote]);

test("feature waits for two approvals, takes a comment at each, and proves tests that could not load before", async () => {
  const code = "export const count = (prices) => prices.length;";
  const tests = {
    "test/count.test.js": testFile('import { count } from "../lib/count.js";', { counts: ["count([5])", 1] }),
  };
  const script = {
    design: designing(["test/count.test.js"], fact("package.json", 1, "{")),
    author: writing({ ...tests, "lib/count.js": code }),
    "versions#2/build/rounds#1/author": writing({ ...tests, "lib/count.js": `${code} // items` }),
    review: NO_FINDINGS,
  };
  const { project, run, resume, brief } = setUp(script, GREEN, { config: { tests: "node --test" } });
  const first = await run("feature", "Count the items");
  expect(first).toMatchObject({ exitCode: 3, reason: "approval" });
  expect(first.stderr).toContain("It may change: lib/count.js");

  expect((await resume("--reject", "Name it count")).status).toBe("paused");
  expect(brief("design")).toContain("Name it count");
  expect(project.git("status", "--short")).toBe("");

  const built = await resume("--approve");
  expect(built.status).toBe("paused");
  expect(built.phase("versions#1/build/rounds#1/author").proof).toMatchObject({
    verdict: "holds",
    fixed: ["test/count.test.js > counts"],
  });
  expect((await resume("--reject", "Add a comment")).status).toBe("paused");
  expect(brief("author")).toContain("Add a comment");
  expect((await resume("--approve")).status).toBe("accepted");
  expect(project.read("lib/count.js")).toContain("// items");
});

test(
  "feature holds the builder to the approved files, so it cannot drop an old test",
  { tags: ["make"] },
  async () => {
    const { project, run } = setUp({
      design: designing(["lib/count.test.js"]),
      author: also(writing({ ...COUNT, ...TEST }), { "lib/cart.test.js": null }),
    });
    expect((await run("feature", "Count the items", "--yes")).reason).toBe("scope");
    expect(project.read("lib/cart.test.js")).toBe(CART["lib/cart.test.js"]);
  },
);

test("feature fails when the builder only quotes an old test and adds none", { tags: ["make"] }, async () => {
  const answer = block([
    fact("lib/count.js", 1, COUNT["lib/count.js"]),
    fact("lib/cart.test.js", 1, OLD_TEST),
  ]);
  const { run } = setUp({
    design: designing(["lib/cart.test.js"]),
    author: { ...writing(COUNT), answer },
    review: NO_FINDINGS,
  });
  const result = await run("feature", "Count the items", "--yes");
  expect(result).toMatchObject({ exitCode: 1, reason: "tests" });
  expect(result.events("attempt.judged").at(-1).faults).toMatchObject([{ code: "UNPROVED" }]);
});
