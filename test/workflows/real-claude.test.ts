// The proof with the real `claude`. Its model is scripted.
import { expect, test } from "vitest";
import { COUNTS_ID, FIXED_CART, RED, skipping } from "../proof/shop.ts";
import { block, createProject, fact } from "../support/project.ts";
import { calls, installRealWorkers, runs, writes } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";

const TESTS = "test/cart.test.js";
const DONE = block([fact("package.json", 1, "{")]);
const reads = (file_path) => calls("Read", { file_path });

test(
  "P11: claude may run part of the suite, and a test that it skips is sent back in the same conversation",
  { tags: ["peers"] },
  async () => {
    const project = createProject(RED);
    const { claude } = await installRealWorkers(project);
    claude.script(
      runs(`node --test --test-name-pattern="counts the quantity" ${TESTS}`),
      runs(`npm test -- ${TESTS} 2>&1 | tail -40`),
      runs("node -e 'console.log(6 * 7)'"),
      reads(TESTS),
      writes(TESTS, skipping(RED[TESTS], "counts the quantity")),
      DONE,
      reads(TESTS),
      writes(TESTS, RED[TESTS]),
      reads("src/cart.js"),
      writes("src/cart.js", FIXED_CART),
      DONE,
    );
    const run = await runJson(project, [
      "dispatch",
      "Mend the total.",
      "--write",
      "**",
      "--check",
      "npm test",
    ]);

    expect(run.events("check.finished").map(({ ok }) => ok)).toEqual([true, true]);
    expect(run.events("attempt.judged").map(({ faults }) => faults.map(({ code }) => code))).toEqual([
      ["SILENCED"],
      [],
    ]);
    expect(run.phase("dispatch")).toMatchObject({
      executor: "claude",
      verified: true,
      changed: ["src/cart.js"],
      proof: { verdict: "holds", fixed: [COUNTS_ID] },
    });
    // The last request still holds the first turn.
    expect(claude.prompts().join("\n")).toMatch(/Mend the total\.[^]*SILENCED test\/cart.test.js/);
    for (const result of claude.toolResults().slice(0, 2)) expect(result).toContain("2 !== 6");

    expect(run.events("attempt.answered")[0].denied).toEqual([expect.stringContaining("node -e")]);
    const [{ prompt }] = run.events("attempt.started");
    expect(prompt).toMatch(/`node --test`[^]*denied/);
    expect(prompt.length).toBeLessThan(2500);
  },
);
