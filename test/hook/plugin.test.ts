// The package as a plugin of the real claude. Its model is scripted.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import plugin from "../../.claude-plugin/plugin.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { createProject, fact, packageRoot } from "../support/project.ts";
import { calls, installRealWorkers } from "../support/real-workers.ts";

const PEERS = { tags: ["peers"] };

/** What npm would publish, in a folder whose name a shell would split. */
function published(project, { without = [] } = {}) {
  const folder = join(project.scratch, "the plugin");
  for (const path of ["package.json", ...manifest.files].filter((each) => !without.includes(each))) {
    cpSync(join(packageRoot, path), join(folder, path), { recursive: true });
  }
  return folder;
}

test(
  "the published files pass `claude plugin validate --strict`, at the package's version",
  PEERS,
  async () => {
    const project = createProject();
    await installRealWorkers(project);
    const folder = published(project, { without: ["dist"] });
    expect(await project.exec("claude", ["plugin", "validate", "--strict", folder])).toMatchObject({
      exitCode: 0,
    });
    expect(plugin.version).toBe(manifest.version);
  },
);

test("its MCP server serves the project that claude is in", PEERS, async () => {
  const project = createProject({ "a.js": "one();\n" });
  const { claude } = await installRealWorkers(project);
  const tool = "mcp__plugin_harness-kit_harness__verify_facts";
  claude.script(calls(tool, { facts: [fact("a.js", 1, "two();")] }), "It differs.");
  await project.exec("claude", ["-p", "--plugin-dir", packageRoot, "--allowedTools", tool], {
    input: "Check it.",
  });
  expect(claude.toolResults().join()).toContain("TEXT_DIFFERS");
});

test("a clone that is not built lets every turn end without a word", PEERS, async () => {
  const project = createProject();
  const { claude } = await installRealWorkers(project);
  claude.script("Hello.");
  const folder = published(project, { without: ["dist"] });
  const args = [
    "-p",
    "--plugin-dir",
    folder,
    "--output-format",
    "stream-json",
    "--verbose",
    "--include-hook-events",
  ];
  const { stdout } = await project.exec("claude", args, { input: "Hello." });

  const events = stdout.split("\n").map((line) => JSON.parse(line));
  const silent = { exit_code: 0, stdout: "", stderr: "" };
  expect(events.filter(({ subtype }) => subtype === "hook_response")).toMatchObject([silent, silent]);
  expect(claude.requests).toHaveLength(1);
});
