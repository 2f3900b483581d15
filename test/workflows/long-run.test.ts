import { expect, test } from "vitest";
import { also, setUp, writing } from "./cart.ts";

const TASK = "A greeter";
const list = (...passing) =>
  JSON.stringify(
    ["hello", "bye"].map((id) => ({ id, description: `Says ${id}.`, passes: passing.includes(id) })),
  );
const PLAN = {
  "feature_list.json": list(),
  "init.sh": "true",
  "progress.md": "Plain shell.",
  "acceptance/hello.sh": 'test "$(sh hello.sh)" = hello',
  "acceptance/bye.sh": 'test "$(sh bye.sh)" = bye',
};
const [HELLO, BYE] = ["hello", "bye"].map((word) => writing({ [`${word}.sh`]: `echo ${word}` }));
const SCRIPT = { initialize: writing(PLAN), "features#1/build": HELLO, "features#2/build": BYE };
const passing = (project) =>
  JSON.parse(project.read("feature_list.json")).flatMap(({ id, passes }) => (passes ? id : []));

test("long-run commits each feature, and the same command carries on after a kill", async () => {
  const { project, worker } = setUp(
    {
      ...SCRIPT,
      "features#2/build": {
        write: { "bye.sh": "echo b\n", "feature_list.json": list("hello", "bye") },
        waitFor: "never",
      },
    },
    {},
  );
  const killed = project.agent(["run", "long-run", TASK]);
  await worker.called(3);
  killed.kill("SIGKILL");
  expect((await killed).stderr).toContain("1/2 passing. Next: bye.");

  worker.rescript(SCRIPT);
  expect(await project.agent(["run", "long-run", TASK])).toMatchObject({
    exitCode: 0,
    stdout: "2/2 passing.",
  });
  expect(worker.keys()).toEqual(["initialize", "features#1/build", "features#2/build", "features#2/build"]);
  expect(project.git("log", "--format=%s").split("\n")).toEqual([
    "Pass bye (2/2)",
    "Pass hello (1/2)",
    "Plan the features",
    "commit",
  ]);
  expect(project.git("status", "--short")).toBe("");
});

test("a builder cannot tick its feature, rewrite its check or break another; a later run takes up what is left", async () => {
  const broken = writing({ "bye.sh": "echo later" });
  const cheats = [
    also(broken, { "feature_list.json": list("hello", "bye") }),
    also(broken, { "acceptance/bye.sh": "true\n" }),
    also(BYE, { "hello.sh": null }),
  ];
  const { project, worker, run } = setUp({ ...SCRIPT, "features#2/build": cheats }, {});
  const first = await run("long-run", TASK);

  expect(first.exitCode).toBe(1);
  expect(first.phase("result").output).toMatch(/^1\/2 passing.*bye\.$/);
  const verdicts = first.events("attempt.judged").filter(({ key }) => key === "features#2/build");
  expect(verdicts.map(({ faults }) => faults.map(({ reason }) => reason))).toEqual([
    ["scope", "checks"],
    ["scope", "checks"],
    ["checks"],
  ]);
  expect(passing(project)).toEqual(["hello"]);

  worker.rescript({ build: BYE });
  expect((await run("long-run", TASK)).status).toBe("accepted");
  expect(passing(project)).toEqual(["hello", "bye"]);
});

test("the initializer cannot plan a feature that is ticked, or whose check cannot fail", async () => {
  const { run } = setUp(
    { initialize: writing({ ...PLAN, "feature_list.json": list("hello"), "acceptance/bye.sh": "true" }) },
    {},
  );
  const result = await run("long-run", TASK);
  expect(result.reason).toBe("checks");
  expect(result.events("check.finished")[0].output).toMatch(
    /hello must start with "passes": false.\nacceptance\/bye.sh passes, though/,
  );
});

test("a tick that does not hold is taken back, in a list saved with a byte-order mark and outside git", async () => {
  const files = {
    ...PLAN,
    "feature_list.json": `\uFEFF${list("hello", "bye")}\r\n`,
    "hello.sh": "echo hello\n",
  };
  const { project, run, brief } = setUp({ build: BYE }, files, { git: false });
  expect((await run("long-run", TASK)).status).toBe("accepted");
  expect(brief("build")).toMatch(/bye: Says bye\.\s+.*now fails/);
  expect(passing(project)).toEqual(["hello", "bye"]);
});

test("long-run proves each feature, and does not wait for a person on a look", async () => {
  const hello = also(HELLO, { "test/all.sh": "true # weakened\n" });
  const { run } = setUp({ ...SCRIPT, "features#1/build": hello }, { "test/all.sh": "true\n" });
  const result = await run("long-run", TASK, "-i", "test=sh test/all.sh");

  expect(result.status).toBe("accepted");
  expect(result.phase("features#1/build")).toMatchObject({
    verified: false,
    proof: { findings: [{ code: "UNCHECKED" }, { code: "UNPROVED", level: "note" }] },
  });
  expect(result.phase("features#2/build")).toMatchObject({ verified: true, proof: { verdict: "holds" } });
});
