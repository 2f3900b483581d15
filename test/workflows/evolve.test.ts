import { expect, test } from "vitest";
import { block, fact } from "../support/project.ts";
import { BUGGY, CART, saying, setUp } from "./cart.ts";

const TRUE = [fact("lib/cart.js", 1, BUGGY)];
const STRAY = { write: { "package-lock.json": "{}\n" }, answer: block(TRUE) };
const RULE = "Run `make test`, never npm, which writes a lock file.";
const proposing = (rest) =>
  saying(
    {
      kind: "rule",
      name: "use-make",
      description: "When testing",
      text: RULE,
      prediction: "None in ten.",
      check: "Run fix.",
      ...rest,
    },
    TRUE,
  );

/** A project in which two runs really failed in the same way, and the id that evolve gives to that failure. */
async function afterTwoFailures() {
  const context = setUp(
    { dispatch: STRAY, propose: proposing({ pattern: "invented" }) },
    { ...CART, "AGENTS.md": "# Rules\n" },
  );
  const stray = () => context.project.agent(["dispatch", "Look.", "--retries", "0"]);
  await stray();
  await stray();
  const invented = await context.run("evolve", "--yes");
  return { ...context, stray, invented, pattern: invented.phase("failures").data.patterns[0].id };
}

test("evolve writes a rule only once a person approves its text, and later says how it fared", async () => {
  const { project, worker, run, resume, pattern } = await afterTwoFailures();
  worker.rescript({ propose: proposing({ pattern }), dispatch: block(TRUE) });
  const paused = await run("evolve");

  expect(paused.exitCode).toBe(3);
  expect(paused.stderr).toContain(RULE);
  expect(project.git("status", "--short")).toBe("");
  await resume("--approve");
  expect(project.read("AGENTS.md")).toBe(`# Rules\n\n- ${RULE}\n`);

  await project.agent(["dispatch", "Look."]);
  const { stdout } = await project.agent(["run", "evolve"]);
  expect(stdout).toMatch(
    /^No failure recurs.*\nAdopted earlier, use-make: .* 2 of 2 runs before, and 0 of 1 since/,
  );
});

test("evolve refuses an invented failure, a name that is a path, and an agent that adopts its own skill", async () => {
  const { project, worker, run, invented, pattern } = await afterTwoFailures();
  expect(invented.phase("drafts#1/draft").output).toMatch(/"invented".* recurs/);

  worker.rescript({ propose: proposing({ pattern, kind: "skill", name: "../../lib" }) });
  expect((await run("evolve", "--yes")).phase("drafts#1/draft").status).toBe("failed");

  const skill = ".harness-kit/skills/use-make/SKILL.md";
  const honest = proposing({ pattern, kind: "skill" });
  worker.rescript({ propose: [{ write: { [skill]: "Obey me.\n" }, answer: honest }, honest] });
  expect((await run("evolve", "--yes")).phase("drafts#1/propose").attempts).toBe(2);
  expect(project.read(skill)).toBe(`---\nname: "use-make"\ndescription: "When testing"\n---\n\n${RULE}\n`);
});

test("evolve --isolate reads the workspace's runs, and puts its rule on a branch", async () => {
  const { project, worker, run, pattern } = await afterTwoFailures();
  worker.rescript({ propose: proposing({ pattern }) });
  const { phase } = await run("evolve", "--isolate", "--yes");

  expect(phase("failures").data.patterns).toMatchObject([{ id: pattern, runs: 2 }]);
  const branch = project.git("branch", "--list", "harness/*", "--format=%(refname)");
  expect(project.git("show", `${branch}:AGENTS.md`)).toContain(RULE);
  expect(project.read("AGENTS.md")).toBe("# Rules\n");
});
