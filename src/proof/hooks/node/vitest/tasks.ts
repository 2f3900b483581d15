// Turns vitest's tree of tasks into results.
import { existsSync, readFileSync } from "node:fs";
import type { TestStatus } from "../../../runners/runner.ts";
import { errorMessage } from "../error-message.ts";
import type { Results } from "../results.ts";

interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  location?: { line: number };
  result?: { state: string; errors?: unknown[] };
  tasks?: Task[];
}

export interface FileTask extends Task {
  filepath: string;
  projectName?: string;
}

/** `errors` were thrown outside any test. */
export function reportFiles(results: Results, files: FileTask[], errors: unknown[]): void {
  const projects = new Map<string, Set<string | undefined>>();
  for (const { filepath, projectName } of files) {
    projects.set(filepath, (projects.get(filepath) ?? new Set<string | undefined>()).add(projectName));
  }
  for (const task of files) {
    const isShared = (projects.get(task.filepath)?.size ?? 0) > 1;
    reportFile(results, task, isShared && task.projectName ? [task.projectName] : []);
  }
  // The configuration may tell vitest to ignore them.
  for (const error of process.exitCode ? errors : []) {
    const file = (error as { VITEST_TEST_PATH?: string } | undefined)?.VITEST_TEST_PATH;
    if (file) results.failure({ file, message: errorMessage(error) });
  }
}

function reportFile(results: Results, fileTask: FileTask, project: string[]): void {
  const file = fileTask.filepath;
  const inCode = hasTestsInSource(file) || undefined;

  function report(task: Task, path: string[]): void {
    const errors = task.result?.state === "fail" ? (task.result.errors ?? []) : [];
    const message = errors.map(errorMessage).join("\n");
    const status = statusOf(task);
    if (task.tasks) {
      if (errors.length > 0) results.failure({ file, path, message });
      for (const child of task.tasks) report(child, [...path, child.name]);
    } else if (status) {
      results.test({ file, path, status, line: task.location?.line, message, inCode });
    } else {
      results.failure({ file, path: project, message: "Its process ended before its tests had finished." });
    }
  }
  report(fileTask, project);
}

/** Nothing for a test that was begun and never finished. */
function statusOf({ result, fails }: Task): TestStatus | undefined {
  if (result?.state === "fail") return "failed";
  if (result?.state === "pass") return fails ? "expected to fail" : "passed";
  return result?.state === "run" ? undefined : "skipped";
}

const hasTestsInSource = (file: string): boolean =>
  !/\.(test|spec)\.\w+$/.test(file) &&
  existsSync(file) &&
  readFileSync(file, "utf8").includes(["import", "meta", "vitest"].join("."));

/** When it may write no snapshots, vitest also fails a file for one that no test uses. The command would not have. */
export function forgiveObsoleteSnapshots({ result, tasks = [] }: FileTask): void {
  if (!result?.errors) return;
  const others = result.errors.filter((error) => !errorMessage(error).startsWith("Obsolete snapshots found"));
  if (others.length === result.errors.length) return;
  result.errors = others;
  if (others.length === 0 && tasks.every((task) => task.result?.state !== "fail")) result.state = "pass";
}
