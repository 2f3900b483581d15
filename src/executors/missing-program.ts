import { resolve } from "node:path";
import which from "which";
import type { NoAnswer } from "../job/executor.ts";
import { noAnswer } from "./failure.ts";

/** Looks without starting it, because an unknown program has no flag that is sure to be harmless. */
export function missingProgram(
  [program = ""]: readonly string[],
  cwd: string,
  npmPackage?: string,
): NoAnswer | undefined {
  const isPath = program.includes("/");
  if (which.sync(isPath ? resolve(cwd, program) : program, { nothrow: true })) return undefined;
  const problem = isPath ? "is not an executable file" : "is not on PATH";
  const cure = npmPackage
    ? `Install it with \`npm install -g ${npmPackage}\`, or choose another executor.`
    : "Install it, or correct the executor's command.";
  return noAnswer("worker", `${program} ${problem}. ${cure}`);
}
