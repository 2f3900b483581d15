import type { Confinement } from "../workspace/copies/confinement.ts";
import type { TestBed } from "../proof/runs/test-bed.ts";
import type { GateContext, Job } from "./job.ts";
import type { Progress } from "./progress.ts";

/** A job at the gate. `record` also advances `progress`. */
export interface Gate extends GateContext {
  job: Job;
  progress: Progress;
  confinement: Confinement;
  /** It makes no copy until a test is run. */
  testBed: TestBed;
  deadline: { startedAt: number; endsAt: number };
}
