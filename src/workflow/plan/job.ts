import { writeBrief } from "../../job/brief.ts";
import { readContextFiles } from "../../job/context-files.ts";
import type { Executor, Turn } from "../../job/executor.ts";
import type { Job } from "../../job/job.ts";
import { turnSettings } from "../../job/turn.ts";
import { diskFiles } from "../../verify/files/disk.ts";
import { Unknown } from "../values/value.ts";
import type { PlannedJob } from "./plan.ts";

export interface Surroundings {
  root: string;
  /** The executors that a name stands for, whether or not they are ready. None when there is no such name. */
  executorsNamed(name: string): { name: string; executor: Pick<Executor, "describe"> }[];
  maxUsd?: number | undefined;
}

/** A job as its worker would get it, or why no worker would. */
export async function planJob(job: Job, around: Surroundings): Promise<PlannedJob | { error: string }> {
  const { key: _key, prompt: _prompt, chat: _chat, ...settings } = job;
  const brief = writeBrief(job, await contextOf(job, around.root));
  const executors: PlannedJob["executors"] = [];
  for (const [index, wanted] of job.executors.entries()) {
    if (Unknown.marks(wanted)) {
      executors.push({ name: wanted, arguments: null });
      continue;
    }
    const found = around.executorsNamed(wanted);
    if (found.length === 0) return { error: `There is no executor named ${JSON.stringify(wanted)}.` };
    const turn: Turn = {
      ...turnSettings(job),
      attempt: 1,
      cwd: around.root,
      owner: "dry-run",
      prompt: brief,
      model: index === 0 ? job.model : undefined,
      maxUsd: around.maxUsd,
      signal: AbortSignal.abort(),
      emit: () => {},
    };
    executors.push(...found.map(({ name, executor }) => ({ name, arguments: executor.describe(turn) })));
  }
  return { ...settings, executors, fallbacks: job.executors.length - 1, brief };
}

/** The context files as they are now. Earlier phases may yet make them, so a missing one is only marked. */
async function contextOf({ contextFiles }: Job, root: string): Promise<string> {
  const known = contextFiles.filter((pattern) => !Unknown.marks(pattern));
  const files = await readContextFiles(diskFiles(root), known);
  const later = "text" in files ? contextFiles.filter((pattern) => Unknown.marks(pattern)) : contextFiles;
  const mark = later.length > 0 ? String(new Unknown(`the contents of ${later.join(", ")}`)) : "";
  return ["text" in files ? files.text : "", mark].filter(Boolean).join("\n\n");
}
