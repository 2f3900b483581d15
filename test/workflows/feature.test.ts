import { expect, test } from "vitest";
import { block, fact } from "../support/project.ts";
import { also, BUGGY, CART, NO_FINDINGS, OLD_TEST, saying, setUp, writing } from "./cart.ts";

const COUNT = { "lib/count.js": "exports.count = (prices) => prices.length;" };
const TEST = { "lib/count.test.js": 'require("assert").equal(require("./count.js").count([5]), 1);' };
const designing = (tests) =>
  saying({ design: "A count function.", files: ["lib/count.js"], tests }, [fact("lib/cart.js", 1, BUGGY)]);

test("feature waits for two approvals, and takes a comment at each", { tags: ["make"] }, async () => {
  const { project, run, resume, brief } = setUp({
    design: designing(["lib/count.test.js"]),
    author: writing({ ...COUNT, ...TEST }),
    "versions#2/build/rounds#1/author": writing({
      ...TEST,
      "lib/count.js": `${COUNT["lib/count.js"]} // items`,
    }),
    review: NO_FINDINGS,
  });
  const first = await run("feature", "Count the items");
  expect(first).toMatchObject({ exitCode: 3, reason: "approval" });
  expect(first.stderr).toContain("It may change: lib/count.js");

  expect((await resume("--reject", "Name it count")).status).toBe("paused");
  expect(brief("design")).toContain("Name it count");
  expect(project.git("status", "--short")).toBe("");

  expect((await resume("--approve")).status).toBe("paused");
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
  expect(result.exitCode).toBe(1);
  expect(result.phase("versions#1/untested").output).toMatch(/no change to the tests/);
});
