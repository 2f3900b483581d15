import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { missingPrograms, OPTIONAL_PROGRAMS } from "./test/support/optional-programs.js";
import { skippedReporter } from "./test/support/skipped-reporter.js";

const QUICK = [
  "process/{lock,run,tree}",
  "workflow/{load,plan,values}/*",
  "verify/{blocks,command,files,fix,markdown,matching,properties,staged}",
  "workspace/{scope,snapshots,git,repository}",
  "executors/transcripts",
  "journal/format-1",
  "cli/interface",
  "docs/{links,reference}",
  "schemas",
].map((files) => `test/${files}.test.ts`);

// Most tests start real processes, so the deadlines allow for a small, busy machine.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["test/support/restrict-path.ts"] };

const skipped = process.env.CI ? [] : missingPrograms();
const tags = Object.keys(OPTIONAL_PROGRAMS).map((name) => ({
  name,
  ...(skipped.includes(name) && { skip: true }),
}));

export default defineConfig({
  test: {
    // Many tests spend their time waiting, so one more worker keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    globalSetup: ["test/support/link-programs.js"],
    reporters: ["default", skippedReporter],
    projects: [
      // It defines no tags, so a test in it cannot ask for an optional program.
      { test: { ...shared, name: "quick", include: QUICK } },
      {
        test: {
          ...shared,
          name: "slow",
          include: ["test/**/*.test.ts"],
          exclude: [...QUICK, "test/peers/**"],
          tags,
        },
      },
    ],
  },
});
