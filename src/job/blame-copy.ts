// A check can fail because of where it runs. No repair mends that, so the worker is not asked for one.
import type { Exit } from "../process/run.ts";
import { formatCommand, formatList } from "../text/format.ts";
import { Copy } from "../workspace/copies/copy.ts";
import { linkSurroundings } from "../workspace/copies/surroundings.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { type FailedCheck, runCheck } from "./checks.ts";
import { hindrance } from "../workspace/copies/confinement.ts";
import type { Gate } from "./gate-state.ts";

/**
 * Tries each failed check, once in a job, on the files without the worker's change. Gives what to tell the user if
 * the copy or its sandbox is the cause. The copy is left at `tree`.
 */
export async function blameCopy(
  gate: Gate,
  failures: readonly FailedCheck[],
  tree: Snapshot,
): Promise<string | undefined> {
  const { job, workspace, copy, progress, record, signal } = gate;
  const suspects = failures.filter(
    ({ check, exit }) =>
      check.expect === "pass" && !exit.timedOut && !progress.compared.has(formatCommand(check.run)),
  );
  // A server that is running would go on with the worker's code.
  if (!copy || job.serve || suspects.length === 0) return undefined;

  if (copy.ignored.leftOut.length > 0) {
    const text = `The copy was not given ${formatList(copy.ignored.leftOut)}. If the check needs that, name it in \`fork.copy\`.`;
    record({ type: "notice", code: "NOT_COPIED", text });
  }
  try {
    for (const failure of suspects) {
      const command = formatCommand(failure.check.run);
      record({ type: "check.comparing", command });
      const cause = await causeInCopy(gate, copy, failure);
      if (signal.aborted) return undefined;
      record({ type: "check.compared", command, blamesCopy: cause !== undefined });
      if (cause) {
        return `The check \`${command}\` fails in the job's copy, even without the worker's change. ${cause} The work is kept for a resume.`;
      }
    }
    return undefined;
  } finally {
    await workspace.checkout(await workspace.rescan(progress.before), tree);
  }
}

/** It is never run in the user's own files, which a check may write to. Links stand in for what lies around them. */
async function causeInCopy(
  gate: Gate,
  copy: Copy,
  { check, exit }: FailedCheck,
): Promise<string | undefined> {
  const { workspace, confinement, progress, owner, signal } = gate;
  const launch = { ...confinement.checks, owner, signal };
  const tryUntouched = async (): Promise<Exit> => {
    await workspace.checkout(await workspace.rescan(progress.before), progress.before);
    return runCheck(check, launch);
  };
  if (hindrance(exit.output, launch)) {
    const untouched = await tryUntouched();
    return untouched.code === 0 ? undefined : hindrance(untouched.output, launch);
  }

  const project = copy.owner.home.place.top;
  await linkSurroundings(project, copy.slot.files, "everything");
  const asAtHome = await tryUntouched().finally(() =>
    linkSurroundings(project, copy.slot.files, "instructions"),
  );
  if (asAtHome.code !== 0 || (await tryUntouched()).code === 0) return undefined;
  return `It needs something beside or above ${project}. Resume with --in-place, give the job \`inPlace: true\`, or have \`fork.setup\` provide it.`;
}
