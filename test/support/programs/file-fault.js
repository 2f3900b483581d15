// Loaded with `node --import` before harness-agent, to strike at its Nth change to the files below a folder.
// FILE_FAULT is KIND:N, and N counts from 1:
//   kill       SIGKILL just before that operation, or halfway through it if it writes content
//   interrupt  SIGINT at the same point
//   full       ENOSPC from then on, for whatever needs space. The first write gets half of its content through
//   full-once  the same, for that operation alone
//   read-only  EROFS from then on
//   run        runs the shell command FILE_FAULT_COMMAND just before that operation
//   none       only counts
// FILE_FAULT_BELOW is the folder, by default the current one. Its `.git` is left out, and so is what git writes.
// FILE_FAULT_LOG names a file that gets a line for each operation.
import { execSync } from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";

const { FILE_FAULT, FILE_FAULT_BELOW, FILE_FAULT_COMMAND, FILE_FAULT_LOG } = process.env;
const [kind, at] = FILE_FAULT.split(":");
const folder = resolve(FILE_FAULT_BELOW ?? ".");
// The programs that the harness starts are spared.
delete process.env.FILE_FAULT;

const isPresent = (path) => {
  try {
    return Boolean(fs.lstatSync(path));
  } catch {
    return false;
  }
};
const opensToWrite = (flags = "r") =>
  typeof flags === "number" ? (flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0 : flags !== "r";

/** For each function: which argument it changes, and whether this call changes anything. */
const OPERATIONS = {
  openSync: { needsSpace: true, counts: (_path, flags) => opensToWrite(flags) },
  writeSync: { needsSpace: true, hasContent: true },
  writeFileSync: { needsSpace: true, hasContent: true },
  appendFileSync: { needsSpace: true, hasContent: true },
  fsyncSync: { needsSpace: true },
  mkdirSync: { needsSpace: true, counts: (path) => !isPresent(path) },
  symlinkSync: { needsSpace: true, target: 1 },
  copyFileSync: { needsSpace: true, target: 1 },
  renameSync: { needsSpace: true, target: 1 },
  chmodSync: {},
  fchmodSync: {},
  ftruncateSync: {},
  unlinkSync: {},
  rmdirSync: {},
  rmSync: { counts: isPresent },
};

const descriptors = new Map();
const real = { ...fs };
let seen = 0;
let isInside = false;

function watchedPath(target) {
  const path = typeof target === "number" ? descriptors.get(target) : resolve(String(target));
  return path?.startsWith(`${folder}/`) && !path.startsWith(`${folder}/.git/`) ? path : undefined;
}

function strike(name, { needsSpace, hasContent }, path, [target, content]) {
  seen++;
  if (FILE_FAULT_LOG) real.appendFileSync(FILE_FAULT_LOG, `${name} ${path.slice(folder.length + 1)}\n`);
  const [isNow, isPast] = [seen === Number(at), seen >= Number(at)];
  const fail = (code, text) => {
    throw Object.assign(new Error(`${code}: ${text}, ${name.replace("Sync", "")}`), { code });
  };
  if (kind === "read-only" && isPast) fail("EROFS", "read-only file system");
  if (kind === "run" && isNow) execSync(FILE_FAULT_COMMAND);
  if (kind === "interrupt" && isNow) process.kill(process.pid, "SIGINT");

  const isKilled = kind === "kill" && isNow;
  const isFull = needsSpace && ((kind === "full" && isPast) || (kind === "full-once" && isNow));
  if (hasContent && isNow && (isKilled || isFull)) real[name](target, content.slice(0, content.length >> 1));
  if (isKilled) process.kill(process.pid, "SIGKILL");
  if (isFull) fail("ENOSPC", "no space left on device");
}

for (const [name, operation] of Object.entries(OPERATIONS)) {
  fs[name] = (...args) => {
    // Some of these functions call others.
    if (isInside) return real[name](...args);
    isInside = true;
    try {
      const path = watchedPath(args[operation.target ?? 0]);
      const counts = path !== undefined && (operation.counts?.(...args) ?? true);
      if (counts) strike(name, operation, path, args);
      const result = real[name](...args);
      if (counts && name === "openSync") descriptors.set(result, path);
      return result;
    } finally {
      isInside = false;
    }
  };
}
fs.closeSync = (descriptor) => {
  descriptors.delete(descriptor);
  real.closeSync(descriptor);
};
syncBuiltinESMExports();
