// Every way of getting the package. A global install goes to the test's own scratch prefix.
import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { COUNTS_ID, FIXED_CART, RED } from "./proof/shop.ts";
import { call, startModelServer } from "./support/model-server.ts";
import { addNpm, packageSource } from "./support/npm.ts";
import { findProgram } from "./support/optional-programs.js";
import { block, createProject, fact, packageRoot } from "./support/project.ts";

const MOST_INSTALLED_BYTES = 35e6;

const user = () => addNpm(createProject({ ...RED, ".gitignore": "node_modules\n*.tgz\n", "a.txt": "one\n" }));
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const gitUrl = () => `git+file://${packageSource().root}`;

async function succeeds(running) {
  const { exitCode, stdout, stderr } = await running;
  expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
  return { stdout, stderr };
}

/** `launcher` is what comes before a command's name. */
async function expectBothCommands(project, ...launcher) {
  const exec = (command, options) => {
    const [program, ...args] = [...launcher, ...command];
    return project.exec(program, args, options);
  };
  expect((await succeeds(exec(["harness-agent", "demo"]))).stderr).toContain("Accepted");
  const lie = await exec(["harness-verify"], { input: block([fact("a.txt", 1, "uno")]) });
  expect(lie).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("TEXT_DIFFERS") });

  project.git("add", "--all");
  project.git("commit", "--quiet", "--allow-empty", "--message", "Install");
  project.write({ "src/cart.js": FIXED_CART });
  const { stdout: proof } = await succeeds(exec(["harness-verify", "--change", "--json"]));
  expect(JSON.parse(proof)).toMatchObject({ verdict: "holds" });
  expect(proof).toContain(COUNTS_ID);
}

/** The built-in agent's search starts ripgrep, which is installed and not bundled. The model is scripted. */
async function expectSearchWorks(project) {
  const model = await startModelServer();
  model.script(call("search", { pattern: "Math.round" }), "Found it.");
  await succeeds(project.exec("harness-agent", ["-p", "Find it."], { env: model.env("anthropic") }));
  expect(model.requests.at(-1).results.join()).toContain("src/tax.js");
}

/** What `du` would say. */
function bytesOnDisk(folder) {
  const blocks = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)).blocks);
  return 512 * blocks.reduce((sum, count) => sum + count);
}

/** The packages whose code the source imports, the page's among them. */
function importedPackages() {
  const source = join(packageRoot, "src");
  const names = readdirSync(source, { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .map((path) => readFileSync(join(source, path), "utf8"))
    .flatMap((text) => [...text.matchAll(/^import (?!type )[^;"]* from "((?:@[^/]+\/)?[^./"][^/"]*)/gm)])
    .map(([, name]) => name);
  return [...new Set(names)].filter((name) => !isBuiltin(name));
}

/** Each package is installed or bundled, never both, and each that is bundled comes with its licence. */
function expectNothingTwice(modules) {
  const installed = Object.keys(readJson(modules, ".package-lock.json").packages).map((path) =>
    path.split("node_modules/").at(-1),
  );
  const licences = readFileSync(join(modules, "harness-kit/dist/LICENSES.txt"), "utf8");
  const bundled = [...licences.matchAll(/^={80}\n(\S+) \d.*\n={80}$/gm)].map(([, name]) => name);
  const peers = Object.keys(readJson(packageRoot, "package.json").peerDependencies);

  expect(installed.filter((name) => bundled.includes(name) || peers.includes(name))).toEqual([]);
  expect([...installed, ...bundled]).toEqual(expect.arrayContaining(importedPackages()));
  // One package that only the page has, and one that only another package imports.
  for (const name of ["preact", "react-reconciler"]) {
    expect(licences).toContain(
      readFileSync(join(packageRoot, "node_modules", name, "LICENSE"), "utf8").trim(),
    );
  }
}

/** The build runs the demo, and on a slow machine that lasts long enough for V8's flags to be changed. */
function slowDownDemo({ bin }) {
  const git = `#!/bin/sh\ncase "$*" in *--show-toplevel*) mkdir "$0.slept" 2>/dev/null && sleep 6;; esac\nexec ${findProgram("git")} "$@"\n`;
  writeFileSync(join(bin, "git"), git, { mode: 0o755 });
}

const EVALUATE = ["--input-type=commonjs", "--eval"];

const IS_CACHE_REJECTED = `
  const bundle = "node_modules/harness-kit/dist/harness-agent.js";
  const cachedData = fs.readFileSync(bundle + ".v8");
  console.log(new vm.Script(fs.readFileSync(bundle, "utf8"), { cachedData }).cachedDataRejected);`;

/** Loads the library's two entries and the PI extension. */
const LOAD_ENTRIES = `
  const { pi } = require("harness-kit/package.json");
  const entries = ["harness-kit", "harness-kit/verify", "./node_modules/harness-kit/" + pi.extensions[0]];
  Promise.all(entries.map((entry) => import(entry))).then(([kit, verify, extension]) =>
    console.log(typeof kit.runJob, typeof verify.verifyText, typeof extension.default),
  );`;

describe("installing", { timeout: 20 * 60_000 }, () => {
  it("a fresh clone runs with npm start alone, and packs a tarball that works globally and locally", async () => {
    const clone = addNpm(packageSource());
    expect((await succeeds(clone.exec("npm", ["start"]))).stderr).toContain("Accepted");
    expect(clone.git("status", "--porcelain")).toBe("");
    await succeeds(clone.exec("npm", ["link"]));
    for (const name of ["harness-agent", "harness-verify"]) await succeeds(clone.exec(name, ["--version"]));
    slowDownDemo(clone);
    const tarball = join(clone.root, (await succeeds(clone.exec("npm", ["pack"]))).stdout);

    const global = user();
    await succeeds(global.exec("npm", ["install", "--global", tarball]));
    await expectBothCommands(global);
    await expectSearchWorks(global);

    const local = user();
    await succeeds(local.exec("npm", ["install", tarball]));
    await expectBothCommands(local, "npx", "--no", "--");

    const modules = join(local.root, "node_modules");
    expect(bytesOnDisk(modules)).toBeLessThan(MOST_INSTALLED_BYTES);
    expectNothingTwice(modules);
    // Without these, Gemini CLI would search the web and start subagents unasked.
    expect(readdirSync(join(modules, "harness-kit/policies"))).toEqual(
      readdirSync(join(packageRoot, "policies")),
    );
    expect((await succeeds(local.exec("node", [...EVALUATE, IS_CACHE_REJECTED]))).stdout).toBe("false");
    expect((await succeeds(local.exec("node", [...EVALUATE, LOAD_ENTRIES]))).stdout).toBe(
      "function function function",
    );

    local.write({
      "use.ts": 'import { runJob } from "harness-kit";\n(await runJob("task")).status === "ok";\n',
    });
    const types = ["--typeRoots", join(packageRoot, "node_modules/@types"), "--types", "node"];
    const tsc = [
      join(packageRoot, "node_modules/.bin/tsc"),
      ["--noEmit", "--module", "nodenext", ...types, "use.ts"],
    ];
    expect((await local.exec(...tsc)).stdout).toMatch(/^use\.ts\(2,1\): error TS2367[^\n]*$/);
  });

  it("from a git URL into a project", async () => {
    const project = user();
    await succeeds(project.exec("npm", ["install", gitUrl()]));
    await expectBothCommands(project, "npx", "--no", "--");
  });

  it("through npx of a git URL", async () => {
    const project = user();
    await expectBothCommands(project, "npx", "--yes", "--package", gitUrl());
  });

  it("globally from a git URL fails, leaves no dead command, and names a way that works", async () => {
    const [project, url] = [user(), gitUrl()];
    expect(await project.exec("npm", ["install", "--global", url])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("npm pack URL"),
    });
    expect(readdirSync(project.bin)).not.toContain("harness-agent");

    const { stdout: tarball } = await succeeds(project.exec("npm", ["pack", url]));
    await succeeds(project.exec("npm", ["install", "--global", `./${tarball.split("\n").at(-1)}`]));
    await expectBothCommands(project);
  });
});
