// The real claude and codex in copies. Their model is a script on loopback.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { installRealWorkers, runs } from "../support/real-workers.ts";
import { runFlow, runJson } from "../support/scripted.ts";
import { BUGGY, FIXED, NEW_TEST, NO_FINDINGS, OLD_TEST, saying } from "../workflows/cart.ts";
import { describeDisk } from "../workspace/open.ts";
import { answer, BOTH_WAYS, gitState, installedProject } from "./setting.ts";

const WORKERS = ["claude", "codex"];

describe.for(BOTH_WAYS)("%s", ([, declared]) => {
  test.for(WORKERS)(
    "fix works on %s, which wipes its copy, while the user edits, commits and switches",
    { tags: ["peers", declared].flat() },
    async (name) => {
      const project = createProject({
        ".gitignore": ".env\nnode_modules\n",
        ".env": "MODE=real\n",
        "node_modules/dep/index.js": "module.exports = 1;\n",
        "package.json": '{ "scripts": { "test": "sh test.sh" } }\n',
        "test.sh":
          "grep real .env && node -e 'require(\"dep\")' && for file in lib/*.test.js; do node $file || exit 1; done\n",
        "lib/cart.js": `${BUGGY}\n`,
        "lib/cart.test.js": `${OLD_TEST}\n`,
        "lib/tax.js": "// Committed.\n",
        "README.md": "Read me\n",
      });
      project.write({ "lib/tax.js": "// Not committed.\n", "notes.txt": "Untracked.\n" });
      const model = (await installRealWorkers(project))[name];
      // Both CLIs refuse these commands by themselves, but not a script of the project's that holds them.
      const script = (file, text) => (
        writeFileSync(join(project.scratch, file), text),
        `sh ${join(project.scratch, file)}`
      );
      const reproduce = script("reproduce.sh", `echo '${NEW_TEST}' > lib/empty.test.js`);
      const wipeAndFix = script(
        "fix.sh",
        `git clean -fdx; git reset --hard; git show HEAD:lib/tax.js > lib/tax.js; echo '${FIXED}' > lib/cart.js`,
      );
      project.write({
        "../home/.claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash(sh *)"] } }),
      });

      let left;
      function userActs() {
        project.git("switch", "--create", "topic");
        project.write({ "README.md": "Mine\n" });
        project.git("commit", "--message", "Mine", "README.md");
        project.write({ "notes.txt": "Still untracked.\n" });
        left = { files: describeDisk(project.root), git: gitState(project) };
        return runs(wipeAndFix);
      }
      const fixed = block([fact("lib/cart.js", 1, FIXED)]);
      const diagnosis = saying({
        cause: "No first value.",
        where: fact("lib/cart.js", 1, BUGGY),
        test: fact("lib/empty.test.js", 1, NEW_TEST),
      });
      model.script(runs(reproduce), diagnosis, userActs, fixed, fixed, ...Array(8).fill(NO_FINDINGS));
      const run = await runJson(project, ["run", "fix", "An empty cart throws", "--executor", name]);

      expect(run, run.stderr).toMatchObject({ status: "accepted" });
      expect(run.events("files.changing")).toContainEqual(
        expect.objectContaining({ cause: "wiped", paths: expect.arrayContaining(["lib/tax.js"]) }),
      );
      expect(run.events("notice").map(({ code }) => code)).toContain("PUT_BACK");
      const cart = left.files["lib/cart.js"].replace(BUGGY, FIXED);
      expect({ files: describeDisk(project.root), git: gitState(project) }).toEqual({
        ...left,
        files: { ...left.files, "lib/cart.js": cart },
      });
    },
  );
});

test.for(WORKERS)(
  "L15: %s goes on in its conversation when a blocked, isolated job is answered",
  { tags: ["peers"] },
  async (name) => {
    const project = installedProject();
    const model = (await installRealWorkers(project))[name];
    model.script(
      runs("touch src/half.js"),
      block([], { blocked: "Which one?" }),
      runs("cp src/half.js src/whole.js"),
      answer,
    );
    const flags = ["--isolate", "--write", "src", "--allow", "*", "--executor", name];
    expect((await runJson(project, ["dispatch", "Work.", ...flags])).reason).toBe("blocked");

    const { branch } = await runJson(project, ["resume", "--answer", "The second."]);
    expect(project.git("diff", "--name-only", "main", branch)).toBe("src/half.js\nsrc/whole.js");
    expect(model.prompts().at(-1)).toContain("The second.");
    expect(model.toolResults()).toHaveLength(2);
  },
);

test.for(WORKERS)(
  "%s starts a new conversation when its job has moved to another folder",
  { tags: ["peers"] },
  async (name) => {
    const project = installedProject();
    const model = (await installRealWorkers(project))[name];
    model.script(runs("true"), block([], { blocked: "Which one?" }), runs("pwd > src/where"), answer);
    await runJson(project, ["dispatch", "Work.", "--write", "src", "--allow", "*", "--executor", name]);
    expect((await runJson(project, ["resume", "--in-place"])).status).toBe("accepted");
    expect([project.read("src/where"), model.toolResults().length]).toEqual([`${project.root}\n`, 1]);
  },
);

test(
  "claude reads the instructions above the project, and its ignored local ones",
  { tags: ["peers", "bwrap"] },
  async () => {
    const files = {
      ".gitignore": "CLAUDE.local.md\n",
      "CLAUDE.local.md": "The local rule.\n",
      "../CLAUDE.md": "The rule above.\n",
    };
    const project = installedProject(files, { name: "clients/shop" });
    const { claude } = await installRealWorkers(project);
    claude.script(answer);
    await runFlow(project, [{ name: "look", executor: "claude", prompt: "Look." }]);
    expect(JSON.stringify(claude.requests)).toMatch(/The rule above.*The local rule/);
  },
);

test.for([
  ["trusted", true],
  ["untrusted", false],
])(
  "codex treats the copy of a project that is %s as it does the project",
  { tags: ["peers"] },
  async ([level, applies]) => {
    const project = installedProject({ ".codex/config.toml": 'model = "the-projects-model"\n' });
    const { codex } = await installRealWorkers(project);
    appendFileSync(
      join(project.env.CODEX_HOME, "config.toml"),
      `[projects."${project.root}"]\ntrust_level = "${level}"\n`,
    );
    codex.script(answer);
    await runFlow(project, [{ name: "look", executor: "codex", prompt: "Look." }]);
    expect(codex.requests[0].model === "the-projects-model").toBe(applies);
  },
);
