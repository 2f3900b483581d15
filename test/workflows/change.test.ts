import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { fact } from "../support/project.ts";
import { GREEN as SHOP, testFile } from "../proof/shop.ts";
import { also, FIXED, NEW_TEST, OLD_TEST, saying, setUp, writing } from "./cart.ts";

// The record's folder is named by the date, which must not change while these tests run.
const untilMidnight = 86_400_000 - (Date.now() % 86_400_000);
if (untilMidnight < 300_000) await sleep(untilMidnight + 1000);

const TASK = "Allow empty carts";
const NAME = `${new Date().toISOString().slice(0, 10)}-allow-empty-carts`;
const [SPEC, TASKS] = ["spec", "tasks"].map((file) => `changes/${NAME}/${file}.md`);
const PLAN = "- [ ] T1 (R1): Start from 0.\n- [ ] T2 (R2): Write the manual. [no test]";
const met = (id, evidence) => ({ id, note: "Traced.", met: true, evidence });
const R1 = met("R1", fact("lib/cart.js", 1, FIXED));
const GREEN = writing({ "lib/cart.js": FIXED });
const SCRIPT = {
  spec: writing({ [SPEC]: "- R1: When the cart is empty, the total is 0.\n- R2: The manual says so." }),
  plan: writing({ [TASKS]: PLAN }),
  red: writing({ "lib/empty.test.js": NEW_TEST }),
  "work/tasks#1/green": GREEN,
  "work/tasks#2/green": writing({ "README.md": "An empty cart costs 0." }),
  verify: saying({ requirements: [R1, met("R2", fact("README.md", 1, "An empty cart costs 0."))] }),
};

test(
  "change writes no code before the approval, then works test-first and archives its record",
  { tags: ["make"] },
  async () => {
    const { project, run, resume, worker, brief } = setUp(SCRIPT);
    expect(await run("change", TASK)).toMatchObject({ exitCode: 3, reason: "approval" });
    expect(project.git("status", "--short")).toBe("?? changes/");

    project.write({
      [TASKS]: `\uFEFF${PLAN.replace("Start from 0.", "Seed the sum.").replace("\n", "\r\n")}\r\n`,
    });
    expect((await resume("--approve")).status).toBe("accepted");
    expect(worker.keys().slice(2)).toEqual([
      "work/tasks#1/red",
      "work/tasks#1/green",
      "work/tasks#2/green",
      "work/verification#1/verify",
    ]);
    expect(brief("#1/green")).toContain("T1 (R1): Seed the sum.");
    expect(project.read(`changes/archive/${NAME}/tasks.md`).match(/\[x\]/g)).toHaveLength(2);
    expect(project.read(`changes/archive/${NAME}/verification.md`)).toContain("R1 is met at lib/cart.js:1");
    expect(project.exists(SPEC)).toBe(false);
  },
);

test("a planner cannot write code, drop a requirement or tick a task", { tags: ["make"] }, async () => {
  const plan = [
    also(SCRIPT.plan, { "lib/cart.js": `${FIXED}\n` }),
    writing({ [TASKS]: "- [x] T1 (R1): Start from 0." }),
  ];
  const { project, run } = setUp({ ...SCRIPT, plan });
  const result = await run("change", TASK, "--yes");

  expect(result.events("attempt.answered")[1].strayed).toEqual(["lib/cart.js"]);
  expect(result.events("check.finished").at(-1).output).toMatch(/No task covers R2\.\nT1 is ticked/);
  expect(result.exitCode).toBe(1);
  expect(project.git("status", "--short")).toBe("?? changes/");
});

test(
  "change cannot finish while a requirement is open, and a worker cannot strike one out, skip the failing test or weaken it",
  { tags: ["make"] },
  async () => {
    const struck = also(SCRIPT["work/tasks#2/green"], {
      [SPEC]: "- R1: When the cart is empty, the total is 0.\n",
    });
    const verify = saying({ requirements: [R1, met("R2", fact(SPEC, 2, "- R2: The manual says so."))] });
    const { project, run, brief } = setUp({
      ...SCRIPT,
      red: [writing({ "lib/empty.test.js": OLD_TEST }), SCRIPT.red],
      "work/tasks#1/green": [also(GREEN, { "lib/empty.test.js": "\n" }), GREEN],
      verify,
      mend: [struck, SCRIPT["work/tasks#2/green"]],
    });
    const result = await run("change", TASK, "--yes");

    expect(["red", "green"].map((name) => result.phase(`work/tasks#1/${name}`).attempts)).toEqual([2, 2]);
    expect(brief("mend")).toContain("R2 is NOT met");
    expect(result.phase("work/verification#2/mend").attempts).toBe(2);
    expect(result.phase("archive")).toMatchObject({
      status: "failed",
      output: expect.stringContaining("Still open: R2."),
    });
    expect(project.read(SPEC)).toContain("R2");
  },
);

test("change takes a test that cannot load before its code exists, and proves that code", async () => {
  const code = "export const empty = () => 0;";
  const script = {
    spec: writing({ [SPEC]: "- R1: When the cart is empty, the total is 0." }),
    plan: writing({ [TASKS]: "- [ ] T1 (R1): Add src/empty.js." }),
    red: writing({
      "test/empty.test.js": testFile('import { empty } from "../src/empty.js";', { zero: ["empty()", 0] }),
    }),
    green: writing({ "src/empty.js": code }),
    verify: saying({ requirements: [met("R1", fact("src/empty.js", 1, code))] }),
  };
  const result = await setUp(script, SHOP).run("change", TASK, "--yes", "-i", "test=node --test");

  expect(result.status).toBe("accepted");
  expect(result.phase("work/tasks#1/green").proof).toMatchObject({
    verdict: "holds",
    fixed: ["test/empty.test.js > zero"],
  });
});
