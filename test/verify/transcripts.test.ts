import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codes, report } from "../support/citations.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { installRealWorkers, runs } from "../support/real-workers.ts";

const truth = block([fact("a.ts", 1, "one")]);
const example = block([fact("example.ts", 1, "An example from the prompt.")]);
const recorded = (name) => readFileSync(join(packageRoot, "fixtures/transcripts", `${name}.jsonl`), "utf8");

test.each([
  ["claude -p", "claude -p --allowedTools Bash"],
  ["claude -p as JSON", "claude -p --allowedTools Bash --output-format json"],
  ["claude -p as a JSON list", "claude -p --allowedTools Bash --output-format json --verbose"],
  ["claude -p as JSON Lines", "claude -p --allowedTools Bash --output-format stream-json --verbose"],
  ["codex exec", "codex exec - 2>/dev/null"],
  ["codex exec as JSON Lines, with its standard error", "codex exec --json 2>&1"],
])(
  "the output of %s is piped straight in, and only its final answer counts (scripted model)",
  { tags: ["peers"] },
  async (_, command) => {
    const project = createProject({ "a.ts": "one\n", "example.txt": example });
    const workers = await installRealWorkers(project);
    const model = workers[command.split(" ")[0]];
    model.script(runs("cat example.txt"), `Read it.\n${truth}`);
    const { stdout } = await project.exec("sh", ["-c", command], { input: "Look." });
    expect(model.toolResults().join()).toContain("An example from the prompt.");
    expect(codes(await report(project, [], { input: stdout }))).toEqual(["PASS"]);
  },
);

// The recorded runs end with a block that has no facts, so NO_FACTS shows that it was found whole.
test.each([
  ["claude/fail-max-tokens-then-rest", "NO_FACTS"],
  ["claude/background-task", "NO_FACTS"],
  ["claude/fail-401", "NO_BLOCK"],
  ["codex/fail-two-text-blocks", "NO_FACTS"],
  ["codex/fail-cut-then-ok", "NO_FACTS"],
  ["codex/fail-max-tokens", "BAD_BLOCK"],
  ["codex/fail-401", "NO_BLOCK"],
])("the recorded run %s gives %s", async (name, code) => {
  const project = createProject({}, { git: false });
  expect(codes(await report(project, [], { input: recorded(name) }))).toEqual([code]);
});

test("a block that was said before more work, or by a subagent, is not the answer", async () => {
  const says = (text, rest = {}) => ({
    type: "assistant",
    message: { content: [{ type: "text", text }] },
    ...rest,
  });
  const events = [
    says(truth),
    { type: "assistant", message: { content: [{ type: "tool_use", name: "Task" }] } },
    says(truth, { parent_tool_use_id: "toolu_1" }),
    says("Done."),
    { type: "result", result: "Done." },
  ];
  const input = events.map((event) => JSON.stringify(event)).join("\n");
  expect(codes(await report(createProject({ "a.ts": "one\n" }), [], { input }))).toEqual(["NO_BLOCK"]);
});
