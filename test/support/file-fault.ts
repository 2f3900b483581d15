import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./project.ts";

/** Runs harness-agent under `programs/file-fault.js`, which lists the faults. */
export function withFileFault(project, fault, args, { env = {}, ...options } = {}) {
  const preload = join(packageRoot, "test/support/programs/file-fault.js");
  return project.exec("node", ["--import", preload, join(packageRoot, "bin/harness-agent.js"), ...args], {
    ...options,
    env: { FILE_FAULT: fault, ...env },
  });
}

/** Runs a command to its end, and gives its operations on the workspace, such as `renameSync src/a.js`. */
export async function fileOperations(project, args, { env = {}, ...options } = {}) {
  const log = join(project.scratch, "operations.log");
  rmSync(log, { force: true });
  await withFileFault(project, "none:0", args, { ...options, env: { ...env, FILE_FAULT_LOG: log } });
  return readFileSync(log, "utf8").trimEnd().split("\n");
}
