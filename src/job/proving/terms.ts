// Which of a job's commands prove its change.
import type { JobCheck } from "../../journal/events/job-events.ts";
import type { TestTerms } from "../../journal/events/proof.ts";
import { formatCommand } from "../../text/format.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Gate } from "../gate-state.ts";
import type { Job } from "../job.ts";
import { relocateCommands } from "../relocate.ts";

export interface ProvingCommand {
  /** With paths that lead into the user's files, so that it is the same in every copy. */
  terms: TestTerms;
  /** The check that it is too, if it is one. */
  check?: JobCheck | undefined;
}

const NAMES_TESTS =
  /\b(npm|pnpm|yarn|bun|make|just|cargo|go)( run| -\S+)* test\b|\bnode\b[^|&;]* --test\b|\b(vitest|jest|mocha|ava|pytest|unittest)\b(?![./])|\b(mvnw?|gradlew?)\b.* (test|verify|check)\b/;

/** A server would go on serving the new code to the old tests, so the checks that need one prove nothing. */
export const mayProveChecks = ({ scope, serve, chat }: Job): boolean =>
  scope.write.length > 0 && !serve && !chat;

/** Where the change that is proved begins. A job with `tests` and a `base` answers for earlier work too. */
export const startOfChange = ({ job, progress }: Gate): Snapshot =>
  (job.tests ? job.base : undefined) ?? progress.before;

/** Any other check is known to run tests only once it has. Until then it is not run on the old files. */
export const namesTests = ({ run }: JobCheck): boolean => NAMES_TESTS.test(formatCommand(run));

/** Whether the file says what the check does: a script that it starts, or the package.json or Makefile behind it. */
export function defines(path: string, { run }: JobCheck): boolean {
  const steps = formatCommand(run).split(/[&|;\n]+/);
  return steps.some((step) => {
    const [program = "", script = ""] = step.trim().replaceAll("./", "").split(/\s+/);
    if (/^(npm|pnpm|yarn|bun)$/.test(program)) return path === "package.json";
    return (
      path ===
      (program === "make" ? "Makefile" : /^(sh|bash|node|python3?)$/.test(program) ? script : program)
    );
  });
}

/** The job's `tests`, and those of its checks that run tests. */
export function provingCommands(
  { job, copy }: Pick<Gate, "job"> & Partial<Pick<Gate, "copy">>,
  runsTests: (check: JobCheck, command: string) => boolean,
): ProvingCommand[] {
  const home = copy ? relocateCommands(job, copy.toHome) : job;
  const own: ProvingCommand[] = home.tests ? [{ terms: { onLook: "ask", ...home.tests } }] : [];
  const checks = (mayProveChecks(job) ? job.checks : []).flatMap((check, index): ProvingCommand[] => {
    const { run, env, timeoutMs } = home.checks[index] ?? check;
    const hasEnv = Object.keys(env).length > 0;
    const twin = own.find(({ terms }) => formatCommand(terms.run) === formatCommand(run) && !hasEnv);
    if (twin) twin.check = check;
    return twin || !runsTests(check, formatCommand(run))
      ? []
      : [{ terms: { run, ...(hasEnv && { env }), timeoutMs, onLook: "accept" }, check }];
  });
  return [...own, ...checks];
}
