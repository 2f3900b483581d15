import { isDeepStrictEqual } from "node:util";
import { listRuns, type RunEntry, statusOf } from "../../journal/file/runs.ts";
import { unmask } from "../../journal/file/secrets.ts";
import { stateFolder } from "../../paths/project.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import type { Plan } from "../plan/plan.ts";

/** For a workflow with `autoResume`: its latest run here, if that had the same inputs and was cut short. */
export async function unfinishedRun(
  { root, workflow, inputs }: Plan,
  isolate: boolean,
): Promise<RunEntry | undefined> {
  if (!workflow.autoResume) return undefined;
  const latest = listRuns(stateFolder(), root).runs.find(({ start }) => start.workflow === workflow.name);
  if (latest?.start.isolate !== isolate) return undefined;
  await learnSecrets(root);
  if (!isDeepStrictEqual(unmask(latest.start.inputs, process.env).value, inputs)) return undefined;
  return ["interrupted", "paused"].includes(statusOf(latest)) ? latest : undefined;
}
