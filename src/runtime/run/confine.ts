// What a job that was handed out may do. Its scope is bounded by the interpreter, and the rest here.
import { type AgentSettings, inheritSettings } from "../../agent/settings.ts";
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { Turn } from "../../job/executor.ts";
import type { Job } from "../../job/job.ts";

const covered = (entries: readonly string[], by: readonly string[]): string[] =>
  entries.filter((entry) => whyNotAllowed(entry, by) === undefined);

/** The job with no command, network or tool that the turn which started it lacks. */
export function confine(job: Job, { permissions: { commands, network }, settings }: Turn): Job {
  const [parent, own] = [settings.agent, job.settings.agent] as (AgentSettings | undefined)[];
  return {
    ...job,
    allow: [...new Set([...covered(job.allow, commands), ...covered(commands, job.allow)])],
    network: job.network && network,
    settings: {
      ...job.settings,
      agent: own || parent ? inheritSettings(parent ?? {}, own ?? {}) : undefined,
    },
  };
}
