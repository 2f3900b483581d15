// Recognises a write that failed because of the disk, whether Node or git made it.
import { stateFolder } from "./project.ts";

const CAUSES = [
  { cause: "full", codes: ["ENOSPC", "EDQUOT"], said: /no space left on device|disk quota exceeded/i },
  { cause: "read-only", codes: ["EROFS"], said: /read-only file system/i },
  { cause: "forbidden", codes: ["EACCES", "EPERM"], said: /insufficient permission|permission denied/i },
] as const;

export function whyUnwritable(error: unknown): (typeof CAUSES)[number]["cause"] | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code, message } = error as NodeJS.ErrnoException;
  const found = CAUSES.find(({ codes, said }) => codes.some((it) => it === code) || said.test(message));
  return found?.cause ?? whyUnwritable(error.cause);
}

/** What the user can do about a full or read-only disk. */
export function diskAdvice(error: unknown): string | undefined {
  const cause = whyUnwritable(error);
  if (cause !== "full" && cause !== "read-only") return undefined;
  const remedy = cause === "full" ? "Free some space" : "Make it writable";
  return `A disk is ${cause}. A run writes to the workspace and to the state folder ${stateFolder()} (set by HARNESS_HOME). ${remedy}, then try again.`;
}
