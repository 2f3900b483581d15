/** @module-tag peers */
// Which commands the real claude runs for a job. Its model is a script.
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runs } from "../support/real-workers.ts";
import { BUGGY, buggyProject, quoting } from "./jobs.ts";

test("claude runs an allowed command with a substitution, a variable or a redirect, and gains nothing by one", async () => {
  const rules = { deny: ["Bash(node never *)"], ask: ["Bash(node perhaps *)"] };
  const { project, claude, runJob } = await buggyProject({
    ".claude/settings.json": JSON.stringify({ permissions: rules }),
  });
  const log = join(project.env.TMPDIR, "out.log");
  symlinkSync("/var/empty/file", join(project.env.TMPDIR, "link"));
  const notes = join(project.env.TMPDIR, "notes.txt");
  writeFileSync(notes, "Mine.");
  const check = 'test "$(basename src/sum.mjs)" = sum.mjs && expr 1 > "$TMPDIR/check.log" && expr 1';
  const allowed = [
    check,
    'node -p "$(node -p 2)"',
    "node -p $(echo 3)",
    `node -p 4 > ${log} 2>&1; tail -n 5 ${log}`,
    'node -p 5 "$PWD" | grep -v nothing | head -1',
    `node -p 6 >> ${log} && grep 6 ${log}; echo "exit $?"`,
  ];
  const refused = [
    "node -p $(touch src/made)",
    "node -p 1 > check.mjs",
    "node -p 1 > ~/made",
    `node -p 1 > ${project.root}/src/made`,
    `node -p 1 > ${project.env.TMPDIR}/link`,
    `node -p 1 > ${notes}`,
    `echo $(cat ${notes})`,
    'echo "$ANTHROPIC_API_KEY"',
    'cat <<< "$ANTHROPIC_API_KEY"',
    "node -p 1 > $(echo made)",
    "echo $(cat /etc/passwd)",
    "echo $(grep -r root /etc)",
    "echo $(grep 1 check.mjs)",
    "PATH=src node -p $(echo 1)",
    "node never $(echo 1)",
    "node perhaps $(echo 1)",
  ];
  claude.script(...[...allowed, ...refused].map(runs), quoting(BUGGY));
  const run = await runJob({
    executor: "claude",
    write: ["src/**"],
    allow: ["node"],
    checks: [check],
    timeout: "45m",
  });

  expect(run, run.stderr).toMatchObject({ status: "accepted", phases: [{ attempts: 1, changed: [] }] });
  expect(claude.toolResults().slice(0, allowed.length).map(Number.parseFloat)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(run.events("attempt.answered")[0].denied).toEqual(refused.map((command) => `Bash ${command}`));
  expect(claude.toolResults()[allowed.length]).toContain("`touch src/made` is not allowed");
  expect(readFileSync(notes, "utf8")).toBe("Mine.");

  // claude tells its model how long a command may take.
  const shell = claude.requests[0].tools.find((tool) => tool.function.name === "Bash");
  expect(shell.function.description).toContain("default 2700000, max 2700000");
});
