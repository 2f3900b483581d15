import type { Variables } from "./environment.ts";

/** Where a program runs, and what bounds it. */
export interface LaunchOptions {
  cwd: string;
  /** Changes to the environment that it would otherwise get. */
  env?: Variables | undefined;
  /** The run's id, by which `stopOwned` finds survivors. */
  owner?: string | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}
