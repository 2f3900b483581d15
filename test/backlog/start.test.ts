// What a backlog takes from the user's checkout, and what it leaves out, with a scripted worker.
import { expect, test } from "vitest";
import { done, night } from "./night.ts";

test("an edit that git is told to overlook is neither proved with nor committed", async () => {
  const { project, start } = night(
    { a: [done({}, { run: "echo more | tee -a assumed >> skipped" })] },
    { files: { assumed: "old\n", skipped: "old\n" }, test: "! grep private assumed skipped" },
  );
  project.git("update-index", "--assume-unchanged", "assumed");
  project.git("update-index", "--skip-worktree", "skipped");
  project.write({ assumed: "private\n", skipped: "private\n" });

  expect((await start("--branch", "night")).statuses).toEqual({ a: "landed" });
  expect(project.git("show", "night:assumed", "night:skipped")).toBe("old\nmore\nold\nmore");
});
