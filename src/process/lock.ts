import { closeSync, constants, existsSync, ftruncateSync, mkdirSync, openSync } from "node:fs";
import { readFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { tryLock as lockFile, waitForLockSync } from "fs-native-extensions";

export type Lock = { release(): void } | { heldBy: string };

const open = (path: string): number => openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);

/**
 * The holder's name is in a file beside the lock, and whoever touches the lock has that file to itself for the
 * moment. So nobody sees a lock without its name, or is refused because another is merely looking.
 */
function withName<T>(path: string, action: (nameFile: number) => T): T {
  const nameFile = open(`${path}.holder`);
  try {
    waitForLockSync(nameFile);
    return action(nameFile);
  } finally {
    closeSync(nameFile);
  }
}

/**
 * Takes the lock at `path`, or says who has it. The system frees it when this process ends, however it
 * ends, and child processes do not inherit it. A second attempt from the same process is refused too.
 * The file is never removed: two processes could then each lock a different file of that name.
 */
export function tryLock(path: string, holder: string): Lock {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return withName(path, (nameFile) => {
    const descriptor = open(path);
    let isHeld = false;
    try {
      if (!lockFile(descriptor)) return { heldBy: readFileSync(nameFile, "utf8") || "another process" };
      ftruncateSync(nameFile);
      writeSync(nameFile, holder, 0);
      isHeld = true;
    } finally {
      if (!isHeld) closeSync(descriptor);
    }
    return {
      release() {
        if (isHeld) closeSync(descriptor);
        isHeld = false;
      },
    };
  });
}

/** It only reads, so it works on a full or read-only disk. */
export function isLocked(path: string): boolean {
  if (!existsSync(path) || !existsSync(`${path}.holder`)) return false;
  const [nameFile, descriptor] = [openSync(`${path}.holder`, "r"), openSync(path, "r")];
  try {
    waitForLockSync(nameFile, { shared: true });
    return !lockFile(descriptor, { shared: true });
  } finally {
    closeSync(descriptor);
    closeSync(nameFile);
  }
}
