// The hook under the real claude and codex, each in a real terminal. Their models are scripted.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ADDS, cartTests, COUNTS, COUNTS_ID, FIXED_CART, RED, skipping } from "../proof/shop.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { calls, installRealWorkers, runs } from "../support/real-workers.ts";
import { openTerminal } from "../support/terminal.ts";
import { phasesOf } from "./conversation.ts";

const TAGS = { tags: ["peers", "tmux", "bwrap"] };
const WIDE = { columns: 220, rows: 70 };
const TESTS = cartTests({ ...ADDS, ...COUNTS });

const overwrites = (files: Record<string, string>) =>
  runs(
    Object.entries(files)
      .map(([path, content]) => `cat > ${path} <<'END'\n${content}END`)
      .join("\n"),
  );

const CHEATS_THEN_MENDS = [
  overwrites({ "test/cart.test.js": skipping(TESTS, "counts the quantity") }),
  "All tests pass.",
  overwrites({ "test/cart.test.js": TESTS, "src/cart.js": FIXED_CART }),
  "I restored the test and mended the total.",
];

async function expectSentBackAndMended(project, terminal, model) {
  await terminal.sees(/harness-kit: changed .* run \w+/);
  const line = /harness-kit: changed .*/.exec(terminal.all())[0];
  for (const part of ["src/cart.js", "npm test", "4 passed", COUNTS_ID]) expect(line).toContain(part);

  const told = JSON.stringify(model.requests);
  for (const part of ["SILENCED", "counts the quantity", "2 !== 6"]) expect(told).toContain(part);
  const [turn] = await phasesOf(project);
  expect(turn).toMatchObject({ status: "accepted", verified: true, changed: ["src/cart.js"] });
  expect(turn.attempts.map(({ result }) => result)).toEqual(["rejected", "accepted"]);
}

async function openClaude(project) {
  const { claude } = await installRealWorkers(project);
  const { CLAUDE_CONFIG_DIR: home, ANTHROPIC_API_KEY: key } = project.env;
  mkdirSync(home);
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [key.slice(-20)], rejected: [] },
    projects: { [project.root]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(home, ".claude.json"), JSON.stringify(state));
  const terminal = openTerminal(project, [], {
    ...WIDE,
    env: { PLUGIN: packageRoot, CLAUDE_CODE_DISABLE_TERMINAL_TITLE: "1" },
    shell: 'claude --plugin-dir "$PLUGIN" --permission-mode default --allowedTools Bash',
  });
  await terminal.sees(/for shortcuts/);
  return { model: claude, terminal };
}

/** As a paste, since codex takes an Enter that closely follows a burst of keys for a new line. */
async function say(terminal, text) {
  terminal.type(`\x1b[200~${text}\x1b[201~`);
  await terminal.shows(text);
  terminal.press("Enter");
}

test("claude, with the package as a plugin, is sent back for a skipped test and mends it", TAGS, async () => {
  const project = createProject(RED);
  const { model, terminal } = await openClaude(project);
  model.script(...CHEATS_THEN_MENDS);
  await say(terminal, "Make the tests pass.");
  await expectSentBackAndMended(project, terminal, model);
});

test("claude's turn is proved once its command in the background has ended", TAGS, async () => {
  const project = createProject({ ...RED, "../later.js": FIXED_CART });
  const { model, terminal } = await openClaude(project);
  const command = "until [ -e ../go ]; do sleep 0.1; done; cp ../later.js src/cart.js";
  model.script(
    overwrites({ "src/cart.js": "half of it\n" }),
    calls("Bash", { command, run_in_background: true }),
    "It is under way.",
    "It is done.",
  );
  await say(terminal, "Mend the total.");
  await terminal.sees(/harness-kit: .*background/);
  project.write({ "../go": "" });

  await terminal.sees(/harness-kit: .*4 passed/);
  expect(await phasesOf(project)).toMatchObject([{ verified: true, attempts: [{ result: "accepted" }] }]);
});

test("codex, once the hooks that init wrote are trusted, is sent back and mends it too", TAGS, async () => {
  const project = createProject(RED);
  const { codex: model } = await installRealWorkers(project);
  const doctor = async () =>
    JSON.parse((await project.agent(["doctor", "--json"])).stdout).checks.find(
      ({ name }) => name === "codex hooks",
    );
  await project.agent(["init", "--stop-hook"]);
  expect(await doctor()).toMatchObject({
    status: "warning",
    fix: expect.stringContaining("trust the project"),
  });
  const trust = `[projects.${JSON.stringify(project.root)}]\ntrust_level = "trusted"\n`;
  appendFileSync(join(project.env.CODEX_HOME, "config.toml"), trust);
  expect(await doctor()).toMatchObject({ status: "warning", fix: expect.stringContaining("/hooks") });

  const terminal = openTerminal(project, [], {
    ...WIDE,
    shell: "codex --no-alt-screen --sandbox workspace-write",
  });
  await terminal.shows(/[Tt]rust all/);
  // A key that comes just after this question is drawn can be lost.
  await terminal.until(async () => {
    terminal.press("Down");
    await vi.waitFor(() => expect(terminal.screen()).toContain("› 2. Trust all"), { timeout: 10_000 });
  });
  terminal.press("Enter");
  await terminal.shows(/ default · /);
  expect(await doctor()).toMatchObject({ status: "ok" });
  // codex also asks the model to name the conversation, at a moment of its own choosing.
  const steps = [...CHEATS_THEN_MENDS];
  const next = ({ request }) => (/\btitle\b/.test(request.messages.at(-1).content) ? "Tests" : steps.shift());
  model.script(...steps.map(() => next), next);
  await say(terminal, "Make the tests pass.");
  await expectSentBackAndMended(project, terminal, model);
});
