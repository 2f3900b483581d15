// Where a proof's runs are made, what they are given, and which of them are spared.
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { changedProject } from "./change.ts";
import { ADDS, CART, cartTests, COUNTS, COUNTS_ID, FIXED_CART, GREEN, RED, TAX, TEST } from "./shop.ts";

const ARGS = ["--test", TEST];
const BROKEN_CART = CART.replace("+", "-");

test("the base is remembered until the command, the packages or the files change", async () => {
  const project = changedProject({ ...GREEN, ".gitignore": "node_modules\n" });
  project.write({ "node_modules/dep/index.js": "1\n", "src/cart.js": FIXED_CART });
  const runs = async (args = ARGS, options = {}) => (await project.prove(args, options)).runs;
  expect(await runs()).toEqual(["before", "after"]);
  project.write({ "node_modules/.cache/tool/x": "" });
  expect(await runs()).toEqual(["after"]);
  project.write({ "node_modules/dep/index.js": "2\n" });
  expect(await runs()).toEqual(["before", "after"]);
  expect(await runs(["--test", `${TEST} test/tax.test.js`])).toEqual(["before", "after"]);
  expect(await runs(ARGS, { env: { DATABASE: "other" } })).toEqual(["before", "after"]);

  project.commit();
  expect(await runs()).toEqual(["after"]);
  project.write({ "src/tax.js": `${TAX}\n` });
  project.commit();
  expect(await runs()).toEqual(["before", "after"]);
});

test("a remembered base is not held against a change once the world outside has changed", async () => {
  const project = changedProject({ "README.md": "" });
  const database = join(project.scratch, "database");
  const args = ["--test", `test ! -e '${database}'`];
  expect((await project.proveOnly({ "README.md": "Hello.\n" }, args)).verdict).toBe("holds");
  project.write({ "../database": "down" });
  expect((await project.prove(args)).codes).toEqual(["STILL_FAILING"]);
});

test("the mixed runs take only the test files that matter", async () => {
  const project = changedProject(GREEN);
  const { stderr, verdict } = await project.proveOnly(
    { "src/cart.js": FIXED_CART, "test/cart.test.js": RED["test/cart.test.js"] },
    ARGS,
  );
  expect(verdict).toBe("holds");
  expect(stderr).toMatch(/old tests:.* 1 passed \(/);
  expect(stderr).toMatch(/new tests:.* 1 passed, 1 failed \(/);
});

test("the user's files, index and branches stay as they are, also when it is killed", async () => {
  const project = changedProject(GREEN);
  project.edit({ "src/cart.js": FIXED_CART });
  project.git("add", "--all");
  project.edit({ "test/new.test.js": cartTests(COUNTS) });
  const state = () => [
    project.git("status", "--short"),
    project.git("diff", "HEAD"),
    project.git("for-each-ref"),
    readdirSync(project.root),
  ];
  const before = state();

  const mark = join(project.env.TMPDIR, "running");
  const stopper = new AbortController();
  const command = `rm -r src; echo x > litter; touch '${mark}'; sleep 60`;
  const running = project.verify(["--change", "--test", command], {
    cancelSignal: stopper.signal,
    killSignal: "SIGKILL",
  });
  await vi.waitFor(() => expect(existsSync(mark)).toBe(true), { timeout: 60_000 });
  stopper.abort();
  await running;

  expect(state()).toEqual(before);
  expect(await project.prove(ARGS)).toMatchObject({
    verdict: "holds",
    fixed: ["test/new.test.js > counts the quantity"],
  });
  expect(state()).toEqual(before);
});

test("--rev proves a commit, whatever the working files hold, and with CRLF checkouts too", async () => {
  const project = changedProject({ ...GREEN, ".gitattributes": "*.js text eol=crlf\n" });
  project.edit({ "src/cart.js": FIXED_CART, "test/cart.test.js": RED["test/cart.test.js"] });
  project.commit();
  project.edit({ src: null, test: null });
  project.git("checkout", ".");
  expect(project.read("src/tax.js")).toContain("\r\n");
  project.git("update-index", "--assume-unchanged", "src/tax.js");
  project.edit({ "src/tax.js": "broken(", "test/stray.test.js": "broken(" });

  const proof = await project.prove(["HEAD~1", "--rev", "HEAD", ...ARGS]);
  expect(proof).toMatchObject({ verdict: "holds", fixed: [COUNTS_ID] });
  expect(proof.stderr).toContain("2 files changed");
});

test("a workspace in a subfolder, with spaces in its path, is proved by itself", async () => {
  const files = Object.fromEntries(Object.entries(RED).map(([path, text]) => [`my shop/${path}`, text]));
  const project = changedProject(files, { name: "it's here" });
  project.edit({ "my shop/src/cart.js": FIXED_CART });
  expect(await project.prove(["--workspace", "my shop", ...ARGS])).toMatchObject({
    verdict: "holds",
    fixed: [COUNTS_ID],
  });
});

describe("a copy tests its own code", () => {
  const importing = (from) => ({ "test/cart.test.js": cartTests(ADDS).replace("../src/cart.js", from) });

  test("through a workspace's link", async () => {
    const project = changedProject({
      ...GREEN,
      ...importing("shop/cart.js"),
      ".gitignore": "node_modules\n",
    });
    project.write({ "node_modules/.keep": "", "src/cart.js": BROKEN_CART });
    symlinkSync(join(project.root, "src"), join(project.root, "node_modules/shop"));
    expect((await project.prove(ARGS)).codes).toEqual(["BROKEN"]);
  });

  test("where the tests need a build, which is made for each mix or else asked for", async () => {
    const project = changedProject({ ...GREEN, ...importing("../dist/cart.js"), ".gitignore": "dist\n" });
    project.write({ "dist/cart.js": CART, "src/cart.js": BROKEN_CART });
    const unbuilt = await project.prove(ARGS);
    expect(unbuilt).toMatchObject({ exitCode: 3, codes: ["UNCHECKED"] });
    expect(unbuilt.findings[0].message).toMatch(/need dist.*fork\.setup/);

    project.write({ "src/cart.js": CART, ".harness-kit/config.yaml": "fork: { setup: cp -r src/. dist }\n" });
    project.commit();
    project.write({ "src/cart.js": BROKEN_CART });
    expect((await project.prove(ARGS)).codes).toEqual(["BROKEN"]);

    const scripts = { test: TEST, build: "cp -r src dist" };
    project.edit({
      "src/cart.js": CART,
      ".harness-kit": null,
      "package.json": JSON.stringify({ type: "module", scripts }),
    });
    project.commit();
    project.write({ "src/cart.js": BROKEN_CART });
    expect((await project.prove(ARGS)).codes).toEqual(["BROKEN"]);
  });
});

test("an ignored file is lent if the old files need it, and named if only the new ones do", async () => {
  const reads = 'import { readFileSync } from "node:fs";\nreadFileSync(".env");\nimport "./version.js";\n';
  const project = changedProject({
    ...GREEN,
    "src/tax.js": reads + TAX,
    ".gitignore": ".env\nversion.js\nvendor/\n",
  });
  project.write({ ".env": "A=1\n", "src/version.js": "", "src/cart.js": FIXED_CART });
  expect((await project.prove(ARGS)).verdict).toBe("holds");
  const kept = readdirSync(`${project.env.HARNESS_HOME}/copies`, { recursive: true }).join("\n");
  expect(kept).toMatch(/src\/tax\.js$/m);
  expect(kept).not.toMatch(/\.env$/m);

  project.write({
    "src/vendor/money.js": FIXED_CART,
    "src/cart.js": 'export { total } from "./vendor/money.js";\n',
  });
  const { findings } = await project.prove(ARGS);
  expect(findings).toMatchObject([
    { code: "BROKEN", message: expect.stringContaining("need src/vendor/money.js") },
  ]);
});

test(
  "the tests are confined, and a write that the old files need names its setting",
  { tags: ["bwrap"] },
  async () => {
    const project = changedProject(GREEN);
    project.edit({ "src/cart.js": FIXED_CART });
    const proof = await project.prove(["--test", `touch ~/state && ${TEST}`]);
    expect(proof.findings).toMatchObject([
      { code: "UNCHECKED", message: expect.stringContaining("sandbox.write") },
    ]);
    expect(existsSync(join(project.env.HOME, "state"))).toBe(false);
  },
);

describe("bad input", () => {
  const refusal = async (project, args, options = {}) => {
    const { exitCode, stdout, stderr } = await project.verify(["--change", ...args], options);
    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: "" });
    return stderr;
  };

  test("no test command, a missing program, an unknown base and no repository are each named", async () => {
    const project = changedProject({ "a.txt": "a\n" });
    expect(await refusal(project, [])).toContain("--test");
    expect(await refusal(project, ["--test", "no-such-runner"])).toMatch(/no-such-runner.*not found/);
    expect(await refusal(project, ["mian", ...ARGS])).toContain('"mian"');
    expect(await refusal(project, ["--rev", "HEAD", ...ARGS])).toContain("HEAD~1");
    expect(await refusal(project, [...ARGS, "--timeout", "5"])).toContain("--timeout");
    expect(await refusal(changedProject({}, { git: false }), ARGS)).toContain("repository");
    expect((await project.verify(["--prove", "a.txt"])).stderr).toContain("--change");
  });

  test("a shallow clone without the base says how to get it", async () => {
    const project = changedProject(GREEN);
    project.git("switch", "--quiet", "--create", "work");
    project.commit("one");
    project.commit("two");
    const cwd = join(project.scratch, "clone");
    project.git("clone", "--quiet", "--depth=1", "--no-single-branch", `file://${project.root}`, cwd);
    expect(await refusal(project, ["main"], { cwd })).toContain("origin/main");
    expect(await refusal(project, ["origin/main"], { cwd })).toContain("--unshallow");
  });

  test("a suite that hangs is stopped, and never holds", async () => {
    const project = changedProject({ "wait.sh": "true\n" });
    const args = ["--test", "sh wait.sh", "--timeout", "2s"];
    const hung = await project.proveOnly({ "wait.sh": "sleep 60\n" }, args);
    expect(hung.findings).toMatchObject([
      { code: "BROKEN", message: expect.stringContaining("stopped after 2s") },
    ]);
    project.commit();
    expect((await project.prove(args)).codes).toEqual(["STILL_FAILING"]);
  });
});

test("the temporary folder of a killed proof goes with the next proof, and that of a running one stays", async () => {
  const project = changedProject({ "a.txt": "" });
  project.write({ "a.txt": "changed" });
  const folders = () => readdirSync(project.env.TMPDIR).filter((name) => name.startsWith("harness-kit-"));
  const wait = `touch $TMPDIR/started; while test -e $TMPDIR/started; do sleep 0.1; done`;
  const running = project.verify(["--change", "--test", wait]);
  await vi.waitFor(() => expect(project.exists("../tmp/started")).toBe(true), { timeout: 60_000 });
  const ofRunning = folders();
  expect(ofRunning).not.toEqual([]);
  await project.prove(["--test", "true"]);
  expect(folders()).toEqual(ofRunning);

  running.kill("SIGKILL");
  await running;
  await project.prove(["--test", "echo again"]);
  expect(folders()).toEqual([]);
});
