import { expect, test } from "vitest";
import { fact } from "../support/project.ts";
import { CART, saying, setUp } from "./cart.ts";

const FILES = {
  ...CART,
  Makefile: `${CART.Makefile}build:\n\tmkdir -p dist && cp lib/cart.js dist\nsmoke:\n\tnode dist/cart.js\n`,
  ".gitignore": "dist\n",
  VERSION: "1.2.0\n",
  "pyproject.toml": '[build-system]\nversion = "9"\n\n[project]\r\nname = "cart"\r\nversion = "1.2.0"\r\n',
  "CHANGELOG.md": "# Changelog\n\n## Unreleased\n\n## [1.2.0] - 2026-01-02\n\n## [1.1.0]\n",
};
const ROLLBACK = saying(
  { signals: ["Totals are wrong"], steps: ["git switch --detach v1.1.0"], irreversible: [] },
  [fact("VERSION", 1, "1.2.0")],
);

test(
  "release builds, tries and scans, then waits for approval, and changes nothing",
  { tags: ["make"] },
  async () => {
    const { project, run, resume, brief } = setUp({ rollback: ROLLBACK }, FILES);
    project.git("tag", "v1.1.0");
    project.write({ "NOTES.md": "Empty carts.\n" });
    project.commit("Allow empty carts");
    expect(await run("release")).toMatchObject({ exitCode: 3, reason: "approval" });
    const result = await resume("--approve");

    expect(result.status).toBe("accepted");
    expect(result.phase("approval").output).toMatch(
      /Build: passed\n- Tests: passed\n- Smoke test: passed\n.*pyproject.toml, VERSION, CHANGELOG.md[^]*1\. git switch/,
    );
    expect(brief("rollback")).toMatch(/previous release is v1\.1\.0.*\n\w+ Allow empty carts/);
    expect([project.git("status", "--short"), project.git("tag")]).toEqual(["", "v1.1.0"]);
  },
);

test(
  "release stops at versions that disagree, a used tag or a failed smoke test, before it pays",
  { tags: ["make"] },
  async () => {
    const { project, run, worker } = setUp({}, FILES);
    expect((await run("release", "-i", "smoke=exit 3")).phase("smoke").exitCode).toBe(3);
    expect((await run("release", "-i", "version=v1.3.0")).phase("versions").output).toMatch(
      /-i version has 1\.3\.0, pyproject.toml has 1\.2\.0/,
    );
    project.git("tag", "v1.2.0");
    project.commit();
    expect((await run("release")).phase("versions").output).toMatch(/v1\.2\.0 is on another commit/);
    expect(worker.calls()).toEqual([]);
  },
);

test(
  "release finds secrets and private paths, in ignored build output too, and does not print them",
  { tags: ["make"] },
  async () => {
    const token = `ghp_${"x".repeat(36)}`;
    const header = ["-----BEGIN", "PRIVATE KEY-----"].join(" ");
    const home = ["", "home", "someone", "cart"].join("/");
    const more = {
      "dist/map.json": `\n"${home}"\n`,
      "lib/api.js": `const key = "${token}";\n`,
      ".env": "A=1\n",
      ".env.example": "A=\n",
      "samples/key": token,
      "lib/pem.js": `const header = "${header}";\n`,
      "server.pem": `${header}\nAAAA\n`,
    };
    const { run } = setUp({}, { ...FILES, ...more });
    const result = await run("release", "-i", "skipScan=samples");

    expect(result.exitCode).toBe(1);
    expect(result.phase("scan").output.split("\n").slice(1)).toEqual([
      ".env: an environment file",
      "lib/api.js:1: a GitHub token",
      "server.pem:1: a private key",
      "dist/map.json:2: a private path",
    ]);
    expect(JSON.stringify(result.events()) + result.stderr).not.toContain(token);
  },
);

test("release scans an ignored artifact that is one file", { tags: ["make"] }, async () => {
  const bundle = { ".gitignore": "dist\nbundle.js\n", "bundle.js": `"ghp_${"x".repeat(36)}";\n` };
  const { run } = setUp({}, { ...FILES, ...bundle });
  const result = await run("release", "-i", "artifacts=bundle.js");
  expect(result.phase("scan").output).toContain("bundle.js:1: a GitHub token");
});

test("the agent cannot change the release after it was checked", { tags: ["make"] }, async () => {
  const { project, run } = setUp(
    { rollback: { write: { "lib/cart.js": "untested();\n" }, answer: ROLLBACK } },
    FILES,
  );
  expect((await run("release", "--yes")).reason).toBe("scope");
  expect(project.git("status", "--short")).toBe("");
});
