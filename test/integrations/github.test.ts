// The action and the manual's recipes. Nothing here runs on GitHub: actionlint checks the files, and their
// scripts run in bash with the variables that a runner sets. The reviewing model is scripted.
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { startModelServer } from "../support/model-server.ts";
import { createProject, fact, packageRoot } from "../support/project.ts";
import { BUGGY, finding, FIXED, saying } from "../workflows/cart.ts";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");
const action = parse(read("action.yml"));
const recipes = Object.fromEntries(
  [...read("docs/integrations.md").matchAll(/```yaml\n# (\.github\/\S+)\n([^]*?)```/g)].map(
    ([, path, text]) => [path, text],
  ),
);

/** Runs steps as a runner would. `values` gives the expressions in their `env`. */
function runner(project, values) {
  const files = {
    GITHUB_PATH: join(project.scratch, "path"),
    GITHUB_STEP_SUMMARY: join(project.scratch, "summary"),
  };
  for (const file of Object.values(files)) writeFileSync(file, "");
  function step({ run, env = {} }) {
    const own = Object.entries(env).map(([name, text]) => [name, values[/^\$\{\{ (.*) \}\}$/.exec(text)[1]]]);
    const PATH = readFileSync(files.GITHUB_PATH, "utf8").replaceAll("\n", delimiter) + project.env.PATH;
    return project.exec("bash", ["-eo", "pipefail", "-c", run], {
      env: {
        ...files,
        ...Object.fromEntries(own),
        PATH,
        GITHUB_ACTION_PATH: packageRoot,
        RUNNER_TEMP: project.env.TMPDIR,
      },
    });
  }
  return { step, summary: () => readFileSync(files.GITHUB_STEP_SUMMARY, "utf8") };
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

    expect(local).toHaveLength(2);
    expect(await lint()).toMatchObject({ all: "", exitCode: 0 });
    project.write({ [local[1][0]]: local[1][1].replace("verify: false", "verfy: false") });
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
