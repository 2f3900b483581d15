// Follows the README as a newcomer would, with its commands as they are written. The agent is the real claude, and
// its model is scripted. test/install.test.ts runs the commands that install.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADDS, cartTests, COUNTS, FIXED_CART, GREEN, skipping, TAX } from "../proof/shop.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { installRealWorkers, runs, writes } from "../support/real-workers.ts";
import { scriptedWorker } from "../support/scripted.ts";
import { commandsIn, listingsOf } from "./manual.ts";

const [install, prove, hook, dispatch, backlog, ...others] = listingsOf("README.md", "sh").map(commandsIn);

const SKIPPED = skipping(GREEN["test/tax.test.js"], "rounds half up");

/** A project on whose PATH both commands are. `type` runs a line in its shell, and expects an exit code. */
function newcomer() {
  const project = createProject(GREEN);
  for (const name of ["harness-agent", "harness-verify"]) {
    const script = `#!/bin/sh\nexec node "${join(packageRoot, "bin", name)}.js" "$@"\n`;
    writeFileSync(join(project.bin, name), script, { mode: 0o755 });
  }
  async function type(line, expected = 0) {
    const { exitCode, stdout, stderr } = await project.exec("sh", ["-c", line]);
    expect(exitCode, `${line}\n${stdout}\n${stderr}`).toBe(expected);
    return stdout;
  }
  return { project, type };
}

test("the README has no commands but those that are tested", () => {
  expect(install).toEqual(["npm start", "npm test", "npm link"]);
  expect([prove, hook, dispatch, backlog, others].map(({ length }) => length)).toEqual([1, 2, 3, 2, 0]);
});

test("proving a branch prints what the first screen shows", async () => {
  const { project, type } = newcomer();
  project.git("switch", "--create", "work");
  project.write({ "src/tax.js": TAX.replace("round", "floor"), "test/tax.test.js": SKIPPED });
  project.commit();
  await type("npm test");

  const [command, ...shown] = listingsOf("README.md", "console")[0].split("\n");
  expect(command).toBe(`$ ${prove[0]}`);
  const printed = await type(prove[0], 3);
  for (const part of shown.join("\n").split(/\n +\.\.\.\n/)) expect(printed).toContain(part);
});

test("with the hook on, a turn that skips a test is sent back", { tags: ["peers"] }, async () => {
  const { project, type } = newcomer();
  const { claude } = await installRealWorkers(project);
  for (const line of hook) await type(line);

  claude.script(runs(`sed -i 's/^test("rounds/test.skip("rounds/' test/tax.test.js`), "Done.", "I had to.");
  await type("claude -p 'Tidy up' --allowedTools Bash");
  expect(claude.prompts().join()).toContain("rounds half up");
});

test("a dispatched fix lands, is shown and is undone", { tags: ["peers"] }, async () => {
  const { project, type } = newcomer();
  const { claude } = await installRealWorkers(project);
  claude.script(
    writes("src/cart.js", FIXED_CART),
    writes("test/count.test.js", cartTests(COUNTS)),
    block([fact("src/cart.js", 1, FIXED_CART.trimEnd())]),
  );
  const [fix, diff, undo] = dispatch;

  await type(fix);
  expect(project.read("src/cart.js")).toBe(FIXED_CART);
  expect(await type(diff)).toContain(`+${FIXED_CART}`);
  await type(undo);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a backlog of three lands as three commits", async () => {
  const { project, type } = newcomer();
  const adding = (name) => ({
    write: { [`test/${name}.test.js`]: cartTests(ADDS) },
    answer: block([fact("src/tax.js", 1, TAX.trimEnd())]),
  });
  scriptedWorker(project, Object.fromEntries([1, 2, 3].map((n) => [`tasks#${n}/task`, adding(`task-${n}`)])));
  const [tasks] = listingsOf("README.md", "markdown");
  project.write({ "TODO.md": tasks });

  for (const line of backlog) await type(line);

  const titles = tasks.match(/(?<=^- ).*/gm);
  expect(titles).toHaveLength(3);
  expect(project.git("log", "--format=%s", "-3").split("\n")).toEqual(expect.arrayContaining(titles));
});
