import { expect, test } from "vitest";
import { block, fact } from "../support/project.ts";
import { GREEN, skipping } from "../proof/shop.ts";
import { also, BUGGY, CART, OLD_TEST, saying, setUp, writing } from "./cart.ts";

const PAGE = "lib/[id]/page.js";
const FILES = { ...CART, [PAGE]: "cart.total([]);\n", "CHANGELOG.md": "Added cart.total.\n" };
const renamed = (path) => writing({ [path]: FILES[path].trim().replace(".total", ".sum") });
const FINISHED = block([fact(PAGE, 1, "cart.sum([]);")], {
  testChanges: [{ test: "lib/cart.test.js", why: "Renamed." }],
});
const SCRIPT = {
  survey: saying({
    old: [".total"],
    recipe: "Write .sum for .total.",
    example: fact("lib/cart.test.js", 1, OLD_TEST),
  }),
  "each#1/convert": renamed(PAGE),
  "each#2/convert": renamed("lib/cart.js"),
  "each#3/convert": renamed("lib/cart.test.js"),
  finish: FINISHED,
};

test("migrate changes each file in a copy, and tests the merged result", { tags: ["make"] }, async () => {
  const { project, run, worker } = setUp(SCRIPT, FILES);
  const result = await run("migrate", "Rename total to sum");

  expect(result.status).toBe("accepted");
  expect(project.git("grep", "-l", "total")).toBe("CHANGELOG.md");
  expect(worker.calls().map(({ cwd }) => cwd)).not.toContain(project.root);
  expect(result.events("check.finished")).toMatchObject([
    { key: "together/finish", command: "make test", ok: true },
  ]);
});

test(
  "migrate rejects a file that keeps the old form, and a worker that reaches into another's",
  { tags: ["make"] },
  async () => {
    const { project, run } = setUp(
      {
        ...SCRIPT,
        "each#1/convert": also(renamed(PAGE), { Makefile: "test:\n" }),
        "each#2/convert": writing({ "lib/cart.js": `// migrated\n${BUGGY}` }),
      },
      FILES,
    );
    const result = await run("migrate", "Rename total to sum");

    expect(result.exitCode).toBe(1);
    expect(result.phase("each#1/convert").reason).toBe("scope");
    expect(result.phase("each#2/convert").message).toMatch(/present, at lib\/cart\.js:2/);
    expect(project.git("status", "--short")).toBe(" M lib/cart.test.js");
  },
);

test("migrate rejects a finish that brings the old form back", { tags: ["make"] }, async () => {
  const finish = { write: { "lib/shim.js": "exports.total = exports.sum;\n" }, answer: FINISHED };
  const { run } = setUp({ ...SCRIPT, finish }, FILES, { git: false });
  expect((await run("migrate", "Rename total to sum", "-i", "files=lib/**/*.{js,ts}")).message).toMatch(
    /present, at lib\/shim\.js:1/,
  );
});

test("migrate proves the whole migration, so a test that one file's worker skipped is found", async () => {
  const path = "test/tax.test.js";
  const quote = fact("package.json", 1, "{");
  const converted = skipping(GREEN[path], "rounds half up").replaceAll(
    "assert.equal(",
    "assert.strictEqual(",
  );
  const script = {
    survey: saying({ old: ["assert.equal("], recipe: "Write strictEqual.", example: quote }),
    convert: {
      write: { [path]: converted },
      answer: block([fact(path, 6, "  assert.strictEqual(tax(25), 3);")]),
    },
    finish: block([quote]),
  };
  const result = await setUp(script, GREEN).run(
    "migrate",
    "Be strict",
    "-i",
    `files=${path}`,
    "-i",
    "test=node --test",
  );

  expect(result).toMatchObject({ exitCode: 1, reason: "tests" });
  expect(result.phase("together/finish").message).toMatch(/DROPPED .*rounds half up/);
});
