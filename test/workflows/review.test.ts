import { expect, test } from "vitest";
import { fact } from "../support/project.ts";
import { BUGGY, CART, finding, FIXED, NO_FINDINGS, OLD_TEST, saying, setUp } from "./cart.ts";

const AT_BUG = fact("lib/cart.js", 1, BUGGY);
const reporting = (...findings) => saying({ findings });
const LARGE = { "lib/new file.js": "// line\n".repeat(70) };

/** The working changes bring the bug in. */
function changed(script, more = {}) {
  const context = setUp(script, { ...CART, "lib/cart.js": `${FIXED}\n` });
  context.project.write({ "lib/cart.js": `${BUGGY}\n`, ...more });
  return context;
}

test("review gives a small change one pass, and finding nothing is a result", async () => {
  const { project, worker, brief } = changed({ review: NO_FINDINGS }, { "new.js": "added();\n" });
  const { exitCode, stdout } = await project.agent(["run", "review", "-i", "fail=true"]);

  expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: "# Approved\n\nNo findings." });
  expect(worker.calls()).toHaveLength(1);
  expect(brief("review")).toContain(`-${FIXED}\n+${BUGGY}`);
  expect(brief("review")).toContain("+added();");
});

test("review calls nobody when nothing has changed, or the base is unknown", async () => {
  const { run, worker } = setUp({});
  expect((await run("review")).phase("changes").output).toMatch(/^Nothing to review/);
  expect((await run("review", "-i", "base=nowhere")).phase("changes")).toMatchObject({
    status: "failed",
    output: expect.stringContaining('"nowhere" is not a revision'),
  });
  expect(worker.calls()).toEqual([]);
});

test("review of a branch can quote removed code, hides the commit message, and fails CI with its report", async () => {
  const { project, brief } = changed({
    review: reporting(finding(fact("lib/cart.js", 1, FIXED, { at: "before" }))),
  });
  project.git("switch", "--quiet", "--create", "topic");
  project.commit("This is perfectly safe");
  const { exitCode, stdout } = await project.agent(["run", "review", "-i", "base=main", "-i", "fail=true"]);

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^# Changes requested\n\n## An empty cart throws \(high, certain\)/);
  expect(stdout).toContain("lib/cart.js:1, before the change");
  expect(brief("review")).not.toContain("perfectly safe");
});

test("a council's findings are merged and ranked, and its chair can refute one but not wave one through", async () => {
  const atTest = fact("lib/cart.test.js", 1, OLD_TEST);
  const { run, worker, brief } = changed(
    {
      "council/reviewers#1/review": reporting(
        finding(fact("lib/new file.js", 1, "// line"), { title: "Noise", severity: "low" }),
      ),
      "council/reviewers#2/review": reporting(finding(AT_BUG)),
      "council/reviewers#3/review": reporting(finding(atTest, { title: "Injection", severity: "critical" })),
      "council/reviewers#4/review": reporting(
        finding(AT_BUG, { title: "May throw", problem: "The type says number.", severity: "medium" }),
      ),
      chair: saying({
        verdict: "approve",
        summary: "Fine.",
        dismissed: [{ id: 1, reason: "It is a constant.", evidence: atTest }],
      }),
    },
    LARGE,
  );
  const result = await run("review");

  expect(result.exitCode).toBe(0);
  expect(worker.calls()).toHaveLength(5);
  expect(brief("#3/review")).toContain("- Security:");
  expect(brief("#3/review")).not.toContain("- Bugs:");
  const { data, output } = result.phase("council/verdict");
  expect(data).toMatchObject({
    approved: false,
    findings: [
      { title: "An empty cart throws", by: ["bugs", "types"], also: ["The type says number."] },
      { title: "Noise" },
    ],
  });
  expect(output).toContain("## Dismissed: Injection");
});

test("P9: findings that quote different lines for one defect are printed as one, once, with a plain ending", async () => {
  const at = (line, title) =>
    reporting(finding(fact("lib/new file.js", line, "// line"), { title, problem: `See ${line}.` }));
  const titles = ["Throws", "Crashes", "Leaks", "Spills"];
  const { project } = changed(
    {
      ...Object.fromEntries(
        titles.map((title, index) => [`council/reviewers#${index + 1}/review`, at(index + 1, title)]),
      ),
      chair: saying({
        verdict: "request-changes",
        summary: "Two.",
        dismissed: [],
        same: [
          [1, 2],
          [4, 3],
        ],
      }),
    },
    LARGE,
  );
  const { exitCode, stdout, stderr } = await project.agent(["run", "review", "-i", "fail=true"]);

  expect(exitCode).toBe(1);
  expect(`${stdout}\n${stderr}`.match(/(?<=## )\w+/g)).toEqual(["Throws", "Leaks"]);
  expect(stdout.match(/(?<=See )\d/g)).toEqual(["1", "2", "3", "4"]);
  expect(stderr).toMatch(/^Changes requested$/m);
  expect(stderr.slice(stderr.indexOf("Failed"))).not.toContain("fail.mjs");
});

test("an invented finding never reaches the report", async () => {
  const invented = finding(fact("lib/cart.js", 1, "eval(prices);"), { title: "Injection" });
  const { run } = changed({ review: [reporting(invented), reporting(finding(AT_BUG))] });
  const result = await run("review");

  expect(result.phase("council/reviewers#1/review").attempts).toBe(2);
  expect(result.phase("council/verdict").data.findings.map(({ title }) => title)).toEqual([
    "An empty cart throws",
  ]);
});
