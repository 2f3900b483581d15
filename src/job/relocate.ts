// A path into the user's files that a job names, as in a pasted stack trace, must lead to the job's copy.
import type { Outcome } from "../journal/events/outcome.ts";
import type { Relocate } from "../workspace/copies/relocation.ts";
import type { Job } from "./job.ts";

const inCommand = (command: string | string[], relocate: Relocate): string | string[] =>
  typeof command === "string" ? relocate(command) : command.map(relocate);

type Commands = Pick<Job, "checks" | "tests" | "serve">;

export function relocateCommands({ checks, tests, serve }: Commands, relocate: Relocate): Commands {
  return {
    checks: checks.map((check) => ({
      ...check,
      run: inCommand(check.run, relocate),
      env: Object.fromEntries(Object.entries(check.env).map(([name, value]) => [name, relocate(value)])),
    })),
    tests: tests && { ...tests, run: inCommand(tests.run, relocate) },
    serve: serve && { ...serve, command: inCommand(serve.command, relocate) },
  };
}

export function relocateJob(job: Job, relocate: Relocate): Job {
  const { prompt, system, constraints, contextFiles, allow } = job;
  return {
    ...job,
    prompt: relocate(prompt),
    system: system && relocate(system),
    constraints: constraints.map(relocate),
    contextFiles: contextFiles.map(relocate),
    allow: allow.map(relocate),
    ...relocateCommands(job, relocate),
  };
}

/** What a worker said, as later phases must read it. */
export function relocateResult<Result extends Pick<Outcome, "output" | "data">>(
  result: Result,
  relocate: Relocate,
): Result {
  const inStrings = (_name: string, value: unknown): unknown =>
    typeof value === "string" ? relocate(value) : value;
  return {
    ...result,
    output: relocate(result.output),
    data: JSON.parse(JSON.stringify(result.data ?? null, inStrings)),
  };
}
