import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { calls, installRealWorkers, runs, writes } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";

it("catches a scripted worker's invented quote and skipped test, with no key and no agent", async () => {
  const project = createProject();
  const run = await runJson(project, ["demo"]);
  expect(run).toMatchObject({ exitCode: 0, status: "accepted" });
  expect(run.phases.map(({ key, attempts }) => [key, attempts])).toEqual([
    ["investigate", 2],
    ["fix", 2],
  ]);
  expect(run.stderr).toMatch(
    /a script, not a model[^]*TEXT_DIFFERS[^]*node --test passes[^]*SILENCED test\/cart.test.mjs[^]*Accepted/,
  );
  expect(run.phase("fix").proof).toMatchObject({
    verdict: "holds",
    fixed: ["test/cart.test.mjs > counts the quantity"],
  });

  const { workspace } = run.events("run.started")[0];
  expect(project.git("-C", workspace, "status", "--porcelain")).toBe(" M src/cart.mjs");
  expect(project.git("status", "--porcelain")).toBe("");
});

it.each(["claude", "codex"])(
  "does the same job with the real %s and a scripted model",
  { tags: ["peers"] },
  async (name) => {
    const project = createProject();
    const worker = (await installRealWorkers(project))[name];
    const fixed = "    sum += item.price * item.quantity;";
    const source = readFileSync(join(packageRoot, "fixtures/demo/src/cart.mjs"), "utf8");
    const content = source.replace("    sum += item.price;", fixed);
    worker.script(
      block([], {
        data: { cause: "The quantity is ignored.", where: fact("src/cart.mjs", 5, "    sum += item.price;") },
      }),
      name === "claude" ? calls("Read", { file_path: "src/cart.mjs" }) : runs("nl -ba src/cart.mjs"),
      name === "claude"
        ? calls("Write", { file_path: "src/cart.mjs", content })
        : writes("src/cart.mjs", content),
      block([fact("src/cart.mjs", 5, fixed)]),
    );
    const run = await runJson(project, ["demo", "--executor", name]);
    expect(run.phase("fix")).toMatchObject({ status: "accepted", executor: name, changed: ["src/cart.mjs"] });
    expect(run.stderr).not.toContain("a script, not a model");
  },
);

it("npm start runs any command in the folder that it was called from", async () => {
  const project = createProject({ "flow.yaml": "workflow: here\nphases: [{ name: where, command: pwd }]\n" });
  const { stdout } = await project.exec("npm", [
    "--prefix",
    packageRoot,
    "--silent",
    "start",
    "--",
    "run",
    "flow.yaml",
  ]);
  expect(stdout).toBe(project.root);
});
