import { TestBed } from "../../proof/runs/test-bed.ts";
import type { GateContext } from "../job.ts";
import type { Progress } from "../progress.ts";

type Site = Pick<GateContext, "copy" | "copyOwner" | "sandbox" | "record">;

/** Where a job's tests are run, with each run in the journal. */
export function testBedFor(
  { copy, copyOwner, sandbox, record }: Site,
  { before }: Pick<Progress, "before">,
): TestBed {
  return new TestBed(
    {
      owner: copyOwner,
      lender: copy,
      sandbox,
      onStart: (label) => record({ type: "tests.started", ...label }),
      onEnd: (summary) => record({ type: "tests.finished", ...summary }),
    },
    before,
  );
}
