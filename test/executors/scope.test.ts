/** @module-tag peers */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { claudeExecutor } from "../../src/executors/claude.ts";
import { codexExecutor } from "../../src/executors/codex.ts";
import { createProject } from "../support/project.ts";
import { calls, installRealWorkers, runs, writes } from "../support/real-workers.ts";
import { runTurn } from "./turn.ts";

// These go straight to the executor: the gate would undo what a CLI let through, and hide the difference.

const executors = { claude: claudeExecutor, codex: codexExecutor };
const FILES = Object.fromEntries(
  [
    "top.txt",
    "src/a.txt",
    "src/gen/g.txt",
    "lib/top.txt",
    "app/[id]/page.tsx",
    ".harness-kit/config.yaml",
  ].map((path) => [path, "old\n"]),
);

async function setUp(worker, where) {
  const project = createProject(FILES, where);
  const model = (await installRealWorkers(project))[worker];
  return { project, model, run: (turn) => runTurn(project, executors[worker](), turn) };
}

/** Has the model try to write each path, and returns those that the CLI let it. */
async function writable(worker, write, paths) {
  const { project, model, run } = await setUp(worker);
  model.script(...paths.map((path) => writes(path, "new\n")), "Done.");
  expect(await run({ permissions: { write } })).toMatchObject({ ok: true });
  return paths.filter((path) => project.exists(path) && project.read(path) === "new\n");
}

describe.each(["claude", "codex"])("%s", (worker) => {
  test.each([
    [[], [], ["top.txt", "new.txt"]],
    [
      ["src/**", "!src/gen/**"],
      ["src/a.txt", "src/.env", "src/new/b.txt"],
      ["src/gen/g.txt", "top.txt", "lib/src/x"],
    ],
    [
      ["**", "!top.txt"],
      ["lib/top.txt", "new.txt"],
      ["top.txt", ".harness-kit/config.yaml"],
    ],
    [["top.txt", "new/deep/file.txt"], ["top.txt", "new/deep/file.txt"], [".harness-kit/config.yaml"]],
    [["./src", "{lib,app}/*.{js,ts}"], ["src/gen/g.txt", "lib/a.ts", "app/b.js"], ["top.txt"]],
    [["src/*.@(js|ts)", "src/**", "!src/*"], ["src/gen/g.txt"], ["top.txt"]],
    [
      ["app/\\[id\\]/page.tsx", "app/(shop)/**", "app/[slug]/page.tsx", "lib/a \\(1\\), b.txt"],
      ["app/[id]/page.tsx", "app/(shop)/cart.tsx", "app/[slug]/page.tsx", "lib/a (1), b.txt"],
      ["top.txt", "src/a.txt"],
    ],
  ])("with write %j, edits %j and is refused %j", async (write, allowed, refused) => {
    expect(await writable(worker, write, [...refused, ...allowed])).toEqual(allowed);
  });

  test("W3: a resumed read-only job is still read-only", async () => {
    const { project, model, run } = await setUp(worker);
    model.script("First.", writes("top.txt", "new\n"), runs("echo new > top.txt"), "Second.");
    const { conversation } = await run();
    const second = await run({ followUp: { conversation, prompt: "Again." } });
    expect(second).toMatchObject({ text: "Second.", conversation: { id: conversation.id } });
    expect(model.toolResults().at(-1)).toMatch(/No such tool|read-only file system/i);
    expect(project.read("top.txt")).toBe("old\n");
  });
});

test("claude is held to single files, and a name is not matched in other folders", async () => {
  const paths = ["top.txt", "a.md", "lib/top.txt", "lib/a.md", "app/i/page.tsx"];
  expect(await writable("claude", ["top.txt", "*.md", "app/\\[id\\]/page.tsx"], paths)).toEqual([
    "top.txt",
    "a.md",
  ]);
});

test("claude runs the job's commands, compound ones too, and no others", async () => {
  const { project, model, run } = await setUp("claude");
  const commands = [
    "node -p 1",
    "cd . && A=1 node -p 2 2>&1 || node -p 0",
    `node -e 'console.log(Math.max(1, 3)) , 0'`,
    "node -p 4 src/*.txt",
    "node -p '5 // \\d'",
  ];
  const tries = ["node -p 1 more | tail -1", ...commands.slice(1), "node -p 4 src/*.txt 2>&1"];
  model.script(...tries.map(runs), runs("node -p 10"), runs("node -p 1 && touch x"), "Done.");
  const { denied } = await run({ permissions: { commands } });
  expect(model.toolResults().slice(0, 6)).toEqual(["1", "2", "3", "4", "5", "4"]);
  expect(denied).toEqual(["Bash node -p 10", "Bash node -p 1 && touch x"]);
  expect(project.exists("x")).toBe(false);
});

test("claude is offered only the tools that the job has a use for", async () => {
  const { project, model, run } = await setUp("claude");
  project.env.ENABLE_TOOL_SEARCH = "false";
  model.script("Done.", "Done.");
  await run();
  await run({ permissions: { write: ["src/**"], commands: ["*"], network: true } });
  expect(model.requests.map(({ tools }) => tools.map((tool) => tool.function.name).toSorted())).toEqual([
    ["Agent", "Glob", "Grep", "Read", "Skill"],
    [
      "Agent",
      "Bash",
      "Edit",
      "Glob",
      "Grep",
      "NotebookEdit",
      "Read",
      "Skill",
      "WebFetch",
      "WebSearch",
      "Write",
    ],
  ]);
});

test.each([false, true])("codex's commands reach a server only if network is true: %s", async (network) => {
  const { model, run } = await setUp("codex");
  model.script(
    runs(`node -e 'fetch("${model.url}/health").then(() => console.log("open"), () => console.log("shut"))'`),
    "Done.",
  );
  await run({ permissions: { commands: ["*"], network } });
  expect(model.toolResults()[0]).toContain(network ? "open" : "shut");
});

test("codex stays read-only for a user who has turned its sandbox off, and in the temporary folder", async () => {
  const { project, model, run } = await setUp("codex", { name: "tmp/project" });
  const config = join(project.env.CODEX_HOME, "config.toml");
  writeFileSync(config, `sandbox_mode="danger-full-access"\n${readFileSync(config, "utf8")}`);
  model.script(runs("echo new > top.txt; mktemp"), "Done.");
  await run();
  expect(model.toolResults()[0]).toContain(`${project.env.TMPDIR}/tmp.`);
  expect(project.read("top.txt")).toBe("old\n");
});

test("codex, stopped in the middle of a command, leaves no mount points in the workspace", async () => {
  const { project, model, run } = await setUp("codex");
  const stopper = new AbortController();
  const stopOnceMounted = async () => {
    await vi.waitUntil(() => project.exists("src/.git"), { timeout: 50_000 });
    stopper.abort();
    return "Done.";
  };
  model.script(calls("exec_command", { cmd: "sleep 600", yield_time_ms: 1000 }), stopOnceMounted);
  const reply = await run({ permissions: { write: ["src/**"] }, signal: stopper.signal });
  expect(stopper.signal.aborted).toBe(true);
  expect(reply.conversation).toBeDefined();
  expect(readdirSync(join(project.root, "src")).toSorted()).toEqual(["a.txt", "gen"]);
});
