// The action and the manual's recipes. Nothing here runs on GitHub: actionlint checks the files, and their
// scripts run in bash with the variables that a runner sets. The reviewing model is scripted.
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { COUNTS_ID, FIXED_CART, RED, skipping } from "../proof/shop.ts";
import { startModelServer } from "../support/model-server.ts";
import { createProject, fact, packageRoot } from "../support/project.ts";
import { BUGGY, finding, FIXED, saying } from "../workflows/cart.ts";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");
const action = parse(read("action.yml"));
const recipes = Object.fromEntries(
  [...read("docs/guides/github-actions.md").matchAll(/```yaml\n# (\.github\/\S+)\n([^]*?)```/g)].map(
    ([, path, text]) => [path, text],
  ),
);

/** Runs steps as a runner would. `values` gives the expressions in their `env`. */
function runner(project, values, event = {}) {
  const files = {
    GITHUB_PATH: join(project.scratch, "path"),
    GITHUB_OUTPUT: join(project.scratch, "output"),
    GITHUB_STEP_SUMMARY: join(project.scratch, "summary"),
  };
  for (const file of Object.values(files)) writeFileSync(file, "");
  function step({ run, env = {} }) {
    const own = Object.entries(env).map(([name, text]) => [name, values[/^\$\{\{ (.*) \}\}$/.exec(text)[1]]]);
    const PATH = readFileSync(files.GITHUB_PATH, "utf8").replaceAll("\n", delimiter) + project.env.PATH;
    return project.exec("bash", ["-eo", "pipefail", "-c", run], {
      env: {
        ...files,
        ...event,
        ...Object.fromEntries(own),
        PATH,
        GITHUB_ACTION_PATH: packageRoot,
        RUNNER_TEMP: project.env.TMPDIR,
      },
    });
  }
  return {
    step,
    output: () => readFileSync(files.GITHUB_OUTPUT, "utf8"),
    summary: () => readFileSync(files.GITHUB_STEP_SUMMARY, "utf8"),
  };
}

test(
  "actionlint accepts the recipes, and the action that they use",
  { tags: ["actionlint", "shellcheck"] },
  async () => {
    const local = Object.entries(recipes).map(([path, text]) => [
      path,
      text.replace("OWNER/harness-kit@REF", "./"),
    ]);
    // actionlint reads an action's inputs but not its steps, so those are given to it as a workflow's.
    const asWorkflow = {
      on: {
        workflow_call: {
          inputs: Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }])),
        },
      },
      jobs: { action: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
    };
    const project = createProject({
      ...Object.fromEntries(local),
      "action.yml": read("action.yml"),
      ".github/workflows/action.yml": JSON.stringify(asWorkflow),
    });
    const lint = () => execa("actionlint", { cwd: project.root, reject: false, all: true });

    expect(local).toHaveLength(3);
    expect(await lint()).toMatchObject({ all: "", exitCode: 0 });
    expect(await execa("shellcheck", [join(packageRoot, "scripts/action-change.sh")])).toMatchObject({
      stdout: "",
    });
    project.write({ [local[2][0]]: local[2][1].replace("verify: false", "verfy: false") });
    expect((await lint()).all).toContain('input "verfy" is not defined');
  },
);

test("the action annotates a false citation by its path in the repository", async () => {
  const citing = (text) => `# Notes\n\n\`\`\`js a.js#L1\n${text}\n\`\`\`\n`;
  const project = createProject({ "my app/a.js": "one();\n", "my app/notes.md": citing("two();") });
  const { step } = runner(project, { "inputs.workspace": "my app" });
  const [install, check] = action.runs.steps;

  expect((await step(install)).exitCode).toBe(0);
  expect(await step(check)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^::error file=my app\/notes.md,line=3,/),
  });
  project.write({ "my app/notes.md": citing("one();") });
  expect((await step(check)).exitCode).toBe(0);
});

test("the review recipe fails on a finding, and its summary has the review and the receipt", async () => {
  const project = createProject({ "cart.js": `${FIXED}\n` });
  const base = project.git("rev-parse", "HEAD");
  project.write({ "cart.js": `${BUGGY}\n` });
  project.commit();
  const model = await startModelServer();
  model.otherwise = saying({ findings: [finding(fact("cart.js", 1, BUGGY), { fix: "<img src=x>" })] });
  project.env.ANTHROPIC_BASE_URL = model.env("anthropic").ANTHROPIC_BASE_URL;
  const { step, summary } = runner(project, {
    "secrets.ANTHROPIC_API_KEY": "dummy-anthropic-key",
    "github.event.pull_request.base.sha": base,
    "github.event.pull_request.title": '--yes "$(touch ran)"',
  });
  const [review, receipt] = parse(recipes[".github/workflows/review.yml"]).jobs.review.steps.filter(
    ({ run }) => run,
  );

  await step(action.runs.steps[0]);
  expect((await step(review)).exitCode).toBe(1);
  expect((await step(receipt)).exitCode).toBe(0);

  expect(model.requests[0].last).toContain('--yes "$(touch ran)"');
  expect(summary()).toMatch(/An empty cart throws[^]*cart\.js:1/);
  expect(summary()).toMatch(/^ {4}.*<img src=x>/m);
});

describe("the action's proof", () => {
  const EVENT_BASE = "github.event.pull_request.base.sha || github.event.merge_group.base_sha";
  const SKIP = { "test/cart.test.js": skipping(RED["test/cart.test.js"], "counts the quantity") };

  /** A pull request whose base has moved on since the event, checked out one commit deep as actions/checkout does. */
  function pullRequest(change, ref = "refs/pull/1/merge") {
    const origin = createProject(RED);
    const base = origin.git("rev-parse", "HEAD");
    origin.git("switch", "--quiet", "--create", "topic");
    origin.write(change);
    origin.commit();
    origin.git("switch", "--quiet", "main");
    origin.git("rm", "--quiet", "test/tax.test.js");
    origin.commit();
    origin.git("switch", "--quiet", "--detach");
    origin.git("merge", "--quiet", "--no-ff", "--no-edit", "topic");
    origin.git("update-ref", "refs/pull/1/merge", "HEAD");

    const project = createProject({}, { git: false });
    project.git("init", "--quiet");
    project.git("remote", "add", "origin", `file://${origin.root}`);
    project.git("fetch", "--quiet", "--depth=1", "origin", ref);
    project.git("checkout", "--quiet", "FETCH_HEAD");
    project.write({ "test/left-by-a-step.test.js": "throw new Error();\n" });

    return async (inputs = {}, GITHUB_EVENT_NAME = "pull_request") => {
      const given = { change: "true", test: "node --test", ...inputs };
      const values = Object.entries<any>(action.inputs).map(([name, input]) => [
        `inputs.${name}`,
        given[name] ?? input.default,
      ]);
      const event = { GITHUB_EVENT_NAME, GITHUB_SHA: origin.git("rev-parse", "HEAD") };
      const eventBase = GITHUB_EVENT_NAME === "push" ? "" : base;
      const { step, summary, output } = runner(
        project,
        { ...Object.fromEntries(values), [EVENT_BASE]: eventBase },
        event,
      );
      await step(action.runs.steps[0]);
      return { ...(await step(action.runs.steps[2])), summary: summary(), output: output() };
    };
  }

  test("a skipped test in a shallow merge checkout is annotated, and fails the step unless on-look is pass", async () => {
    const prove = pullRequest(SKIP);
    const result = await prove();

    expect(result).toMatchObject({ exitCode: 3, output: "verdict=look\n" });
    // The test that the base itself has deleted since is not held against the pull request.
    expect(result.stdout.match(/^::.*/gm)).toEqual([
      expect.stringMatching(/^::warning file=test\/cart.test.js,line=\d+,title=SILENCED/),
    ]);
    expect(result.summary).toMatch(/SILENCED.*counts the quantity/);
    expect(await prove({ "on-look": "pass" })).toMatchObject({ exitCode: 0, output: "verdict=look\n" });
  });

  test("an honest branch holds against a base that is named and not fetched yet", async () => {
    const result = await pullRequest({ "src/cart.js": FIXED_CART }, "topic")(
      { base: "main", prove: "true" },
      "push",
    );
    expect(result).toMatchObject({ exitCode: 0, output: "verdict=holds\n" });
    expect(result.summary).toContain(COUNTS_ID.split(" > ")[1]);
  });

  test("on-look does not excuse an error, and what cannot be proved is refused", async () => {
    const prove = pullRequest({ "src/cart.js": "export const total = () => 0;\n" });
    expect(await prove({ "on-look": "pass" })).toMatchObject({ exitCode: 1, output: "verdict=fails\n" });
    for (const [inputs, event, named] of [
      [{}, "pull_request_target", "pull_request_target"],
      [{}, "push", "input base"],
      [{ base: "nosuch" }, "push", "fetch-depth"],
      [{ "on-look": "warn" }, "pull_request", "on-look"],
    ] as const) {
      expect(await prove(inputs, event)).toMatchObject({
        exitCode: 2,
        output: "",
        stdout: expect.stringContaining(named),
      });
    }
  });
});
