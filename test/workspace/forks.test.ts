import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openForks } from "../../src/workspace/forks/forks.ts";
import { createProject } from "../support/project.ts";
import { describeDisk, openWorkspace } from "./open.ts";

async function fork(workspace, options = {}) {
  const start = await workspace.snapshot();
  const forks = await openForks(workspace, { run: "run", count: 1, start, copy: [], ...options });
  onTestFinished(() => forks.close());
  return { forks, start };
}

test("a fork is reset between uses, and keeps what was copied and set up", async () => {
  const project = createProject({ ".gitignore": ".env\nbuild\n", ".env": "KEY", a: "1" });
  const setup = "mkdir build; cp .env build/made; echo > made; echo 2 > a";
  const { forks, start } = await fork(await openWorkspace(project), { copy: [".env*"], setup });
  const first = await forks.take(start);
  const second = forks.take(start);
  expect(await first.snapshot()).toBe(start);
  for (const path of [".gitignore", "a", "new"]) writeFileSync(join(first.root, path), "");
  expect(await first.paths(await first.snapshot())).not.toContain(".env");
  forks.give(first);
  const { root } = await second;
  expect([".env", "build/made", "made", "new"].map((path) => existsSync(join(root, path)))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(readFileSync(join(root, "a"), "utf8")).toBe("1");
});

test("a folder is copied into a fork with names that are not UTF-8, and removed with it", async () => {
  const project = createProject({ ".gitignore": "cache\n" });
  await project.exec("sh", [
    "-c",
    String.raw`mkdir -p cache/$(printf '\351'); echo 1 > cache/$(printf '\351/\352')`,
  ]);
  const { forks, start } = await fork(await openWorkspace(project), { copy: ["cache"] });
  const { root } = await forks.take(start);
  expect(describeDisk(root)).toEqual(describeDisk(project.root));
  await forks.close();
  expect(existsSync(root)).toBe(false);
});

test("a fork of a fork of a subfolder has the rest of the repository, its history and its submodules", async () => {
  const library = createProject({ "lib.js": "1" });
  const project = createProject({ "shared.json": "{}", "app/a": "1" });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "app/lib");
  project.commit("Add the library");
  project.write({ "app/a": "dirty" });
  const workspace = await openWorkspace(project, join(project.root, "app"));
  const outer = await fork(workspace);
  const inner = await fork(await outer.forks.take(outer.start));
  const nested = await inner.forks.take(inner.start);

  expect(inner.start).toBe(outer.start);
  expect(project.git("-C", nested.root, "status", "--porcelain")).toBe(" M app/a");
  expect(project.git("-C", nested.root, "log", "-1", "--format=%s", "main")).toBe("Add the library");
  expect(project.git("-C", join(nested.root, "lib"), "ls-files")).toBe("lib.js");

  writeFileSync(join(nested.root, "a"), "from the fork");
  project.git("-C", nested.root, "commit", "-am", "A worker's commit");
  const result = await nested.snapshot();
  await inner.forks.close();
  await workspace.checkout(outer.start, result);
  expect(project.read("app/a")).toBe("from the fork");
});

test("a folder with no git can be forked, outside it even when the state is inside", async () => {
  const project = createProject({ a: "1" }, { git: false });
  project.env.HARNESS_HOME = join(project.root, "state");
  const { forks, start } = await fork(await openWorkspace(project));
  const { root } = await forks.take(start);
  expect(root.startsWith(project.env.TMPDIR)).toBe(true);
  expect(project.git("-C", root, "status", "--porcelain")).toBe("?? a");
});

test("a fork of a sparse checkout leaves out the same files, and shows none as deleted", async () => {
  const project = createProject({ top: "", "app/a": "", "other/b": "" });
  project.git("sparse-checkout", "set", "app");
  const { forks, start } = await fork(await openWorkspace(project, join(project.root, "app")));
  const { root } = await forks.take(start);
  expect(["a", "../top", "../other"].map((path) => existsSync(join(root, path)))).toEqual([
    true,
    true,
    false,
  ]);
  expect(project.git("-C", root, "status", "--porcelain")).toBe("");
});
