import type { Variables } from "./environment.ts";
import type { SandboxPolicy } from "./sandbox.ts";

/** Where a program runs, and what bounds it. */
export interface LaunchOptions {
  cwd: string;
  /** Changes to the environment that it would otherwise get. */
  env?: Variables | undefined;
  /** The run's id, by which `stopOwned` finds survivors. */
  owner?: string | undefined;
  /** Only where `whyNoSandbox` has found nothing wrong. */
  sandbox?: SandboxPolicy | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}
