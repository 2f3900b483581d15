import { setFlagsFromString } from "node:v8";

/** Node rejects its compiled code once a flag has changed, so a short command is left as it is. */
const AFTER_MS = 5000;

/**
 * Has V8 collect its garbage early in a long run. Starting a program takes time in proportion to this process's
 * memory, and a night's backlog starts thousands.
 */
export function keepHeapSmall(): void {
  setTimeout(() => {
    setFlagsFromString("--semi-space-growth-factor=1");
    setFlagsFromString("--heap-growing-percent=20");
  }, AFTER_MS).unref();
}
