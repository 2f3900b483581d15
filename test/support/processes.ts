// Linux may have no `ps`, and macOS has no /proc.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const onLinux = process.platform === "linux";

const fromPs = (pid, column) =>
  spawnSync("/bin/ps", ["-ww", "-o", `${column}=`, "-p", String(pid)], { encoding: "utf8" }).stdout.trim();

function fromProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return "";
    throw error;
  }
}

/** Whether a process still runs. A zombie, which lingers where nothing reaps orphans, does not. */
export function isRunning(pid) {
  const state = onLinux ? fromProc(pid, "stat").replace(/^.*\) /s, "") : fromPs(pid, "state");
  return state !== "" && !/^[ZX]/.test(state);
}

/** A process's command line. It is empty once the process has ended. */
export const commandOf = (pid) =>
  onLinux ? fromProc(pid, "cmdline").replaceAll("\0", " ") : fromPs(pid, "args");
