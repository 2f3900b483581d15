import { expect, test } from "vitest";
import { createProject, packageRoot } from "../support/project.ts";
import { runFlow, runJson } from "../support/scripted.ts";
import { NO_FINDINGS, setUp } from "./cart.ts";

const NAMES =
  "app change delegate evolve explain feature fix long-run migrate reasoning release review terminal".split(
    " ",
  );

test("list shows the thirteen, each valid, described and in need of nothing but a task", async () => {
  const { workflows } = await runJson(createProject(), ["list"]);
  expect(workflows.map(({ name }) => name)).toEqual(NAMES);
  for (const { name, valid, description, inputs } of workflows) {
    const required = Object.keys(inputs).filter((input) => !("default" in inputs[input]));
    expect({ name, valid, description, required }).toEqual({
      name,
      valid: true,
      description: expect.any(String),
      required: ["evolve", "release", "review"].includes(name) ? [] : ["task"],
    });
  }
});

test.each(NAMES)("a copy of %s can be rehearsed, and needs none of the shipped files", async (name) => {
  const project = createProject();
  await project.agent(["copy", name]);
  const { status, phases } = await runJson(project, ["run", name, "A task", "--dry-run"]);

  expect(status).toBe("planned");
  expect(JSON.stringify(phases)).not.toContain(`${packageRoot}workflows`);
});

test("a changed copy runs in place of the original, and copying overwrites nothing", async () => {
  const { project, run, brief } = setUp({ review: NO_FINDINGS });
  const council = ".harness-kit/workflows/shared/council.yaml";
  await project.agent(["copy", "review"]);
  project.write({
    [council]: project.read(council).replace("Review the change below.", "Mind our house style."),
  });

  expect((await project.agent(["copy", "feature"])).stdout).toBe(".harness-kit/workflows/feature.yaml");
  expect(await project.agent(["copy", "review"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("exists already"),
  });
  expect((await project.agent(["copy", "reviw"])).stderr).toContain('did you mean "review"');
  project.commit();
  project.write({ "new.js": "added();\n" });
  expect((await run("review")).status).toBe("accepted");
  expect(brief("review")).toContain("Mind our house style.");
});

test.each([
  ["npm test", { "package.json": '\uFEFF{ "scripts": { "test": "vitest" } }' }],
  ["yarn test", { "package.json": '{ "scripts": { "test": "vitest" }, "packageManager": "yarn@4.0.0" }' }],
  [
    "python3 -m pytest",
    { "package.json": '{ "scripts": { "test": "echo no test specified" } }', "pyproject.toml": "" },
  ],
  ["go test ./...", { "go.mod": "", Makefile: "test := 1\n" }],
])("the test command is found to be %s", async (command, files) => {
  const phases = [{ name: "project", script: `${packageRoot}workflows/shared/project.mjs` }];
  const run = await runFlow(createProject(files), phases);
  expect(run.phase("project").data.test).toEqual(command.split(" "));
});
