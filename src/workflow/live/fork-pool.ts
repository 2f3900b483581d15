import { type Forks, openForks } from "../../workspace/forks/forks.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import { type Failure, stoppedAt } from "../run/stage.ts";
import type { Lane, LiveRun } from "./run.ts";

/** The forks could not be made ready. */
export class ForkError extends Error {
  /** Throws instead when that was because the run is being stopped. */
  failureAt({ key, signal }: { key: string; signal: AbortSignal }): Failure {
    return signal.aborted ? stoppedAt(key, signal) : { key, reason: "command", message: this.message };
  }
}

export interface ForkPool {
  take: (at: Snapshot) => Promise<Workspace>;
  give: (fork: Workspace) => void;
  close: () => Promise<void>;
}

/** Forks that are all made when the first is wanted, so that a walk that only replays makes none. */
export function forkPool(
  run: LiveRun,
  origin: Lane["workspace"],
  options: { count: number; start: Snapshot; signal: AbortSignal },
): ForkPool {
  let opening: Promise<Forks> | undefined;
  let forks: Forks | undefined;

  async function open(): Promise<Forks> {
    const opened = await openForks(await origin(), {
      ...options,
      ...run.fork,
      run: run.id,
      count: Math.max(options.count, 1),
    });
    if ("error" in opened) throw new ForkError(opened.error);
    return (forks = opened);
  }

  return {
    take: async (at) => (await (opening ??= open())).take(at),
    give: (fork) => forks?.give(fork),
    close: async () => forks?.close(),
  };
}
