import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addNpm, packageSource } from "../support/npm.ts";
import { CART, cartLines, citation } from "../support/citations.ts";
import { peerPath } from "../support/programs.ts";
import { createProject, packageRoot } from "../support/project.ts";

/** Tries a commit of a false citation, and then of a true one. */
async function tryCommits(project, path = "doc.md") {
  const commit = async (text) => {
    project.write({ [path]: citation("cart.ts", 4, text) });
    project.git("add", path);
    return project.exec("git", ["commit", "--message", "cite"]);
  };
  return { false: await commit("invented"), true: await commit(cartLines(4)) };
}

const GUARDED = {
  false: { exitCode: 1, stderr: expect.stringContaining("TEXT_DIFFERS") },
  true: { exitCode: 0 },
};

test("V4: the hook goes where core.hooksPath says, and installing twice changes nothing", async () => {
  const project = createProject({ "cart.ts": CART, "src/a.ts": "" });
  project.git("config", "core.hooksPath", "my hooks");
  expect((await project.verify(["--install-hook"], { cwd: join(project.root, "src") })).exitCode).toBe(0);
  const hook = project.read("my hooks/pre-commit");
  expect(await project.verify(["--install-hook"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("already"),
  });
  expect(project.read("my hooks/pre-commit")).toBe(hook);
  expect(project.exists(".git/hooks/pre-commit")).toBe(false);
  expect(await tryCommits(project)).toMatchObject(GUARDED);
});

test("V4: a hook that exists is left alone, and the line that is offered for it works", async () => {
  const project = createProject({ "cart.ts": CART });
  const theirs = "#!/bin/sh\n# harness-verify might go here\n";
  project.write({ ".git/hooks/pre-commit": theirs });
  chmodSync(join(project.root, ".git/hooks/pre-commit"), 0o755);
  const { exitCode, stderr } = await project.verify(["--install-hook"]);
  expect([exitCode, project.read(".git/hooks/pre-commit")]).toEqual([2, theirs]);

  project.write({ ".git/hooks/pre-commit": `${theirs}${stderr.split("\n").at(-1)}\necho their own step\n` });
  expect(await tryCommits(project)).toMatchObject(GUARDED);
});

test.each([
  ["is empty", undefined],
  ["has a hook", "#!/bin/sh\necho theirs\n"],
])("with a global hooks folder that %s, only the repositories that ask are checked", async (_, theirs) => {
  const [project, other] = [createProject({ "cart.ts": CART }), createProject({ "cart.ts": CART })];
  const hooks = join(project.scratch, "hooks");
  for (const each of [project, other]) each.git("config", "--global", "core.hooksPath", hooks);
  if (theirs) {
    project.write({ "../hooks/pre-commit": theirs });
    chmodSync(join(hooks, "pre-commit"), 0o755);
    const { stderr } = await project.verify(["--install-hook"]);
    project.write({ "../hooks/pre-commit": `${theirs}${stderr.split("\n").at(-1)}\n` });
  }
  expect((await project.verify(["--install-hook"])).exitCode).toBe(0);
  expect(await tryCommits(project)).toMatchObject(GUARDED);
  expect(await tryCommits(other)).toMatchObject({ false: { exitCode: 0 }, true: { exitCode: 0 } });

  expect((await other.verify(["--install-hook"])).exitCode).toBe(0);
  expect(await tryCommits(other, "second.md")).toMatchObject(GUARDED);
});

test("a hook installed with --workspace guards that folder", async () => {
  const project = createProject({ "it's here/cart.ts": CART });
  expect((await project.verify(["--install-hook", "--workspace", "it's here"])).exitCode).toBe(0);
  expect(await tryCommits(project, "it's here/doc.md")).toMatchObject(GUARDED);
});

test(
  "under husky the hook goes beside the user's own, and names no path of this machine",
  { tags: ["peers"] },
  async () => {
    const project = createProject({ "cart.ts": CART });
    mkdirSync(join(project.root, "node_modules/.bin"), { recursive: true });
    symlinkSync(
      join(packageRoot, "bin/harness-verify.js"),
      join(project.root, "node_modules/.bin/harness-verify"),
    );
    const husky = () => project.exec(peerPath(".bin/husky"));
    expect((await husky()).exitCode).toBe(0);
    expect((await project.verify(["--install-hook"])).exitCode).toBe(0);
    await husky();
    expect(project.read(".husky/pre-commit")).toContain("exec node_modules/.bin/harness-verify --staged");
    expect(await tryCommits(project)).toMatchObject(GUARDED);
  },
);

test(
  "V5: the pre-commit framework installs the hook from git, and it guards commits",
  { tags: ["pre-commit"], timeout: 900_000 },
  async () => {
    const source = packageSource();
    const hooks = [{ id: "harness-verify" }, { id: "harness-verify-all", stages: ["manual"] }];
    const config = { repos: [{ repo: source.root, rev: source.git("rev-parse", "HEAD"), hooks }] };
    const project = createProject({ "cart.ts": CART, ".pre-commit-config.yaml": JSON.stringify(config) });

    addNpm(project);

    const installed = await project.exec("pre-commit", ["install", "--install-hooks"]);
    expect([installed.exitCode, installed.stdout]).toEqual([0, expect.not.stringContaining("error")]);
    expect(await tryCommits(project)).toMatchObject(GUARDED);

    project.write({ "cart.ts": "" });
    const all = await project.exec("pre-commit", [
      "run",
      "--all-files",
      "--hook-stage",
      "manual",
      "harness-verify-all",
    ]);
    expect(all).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("OUT_OF_RANGE") });
  },
);
