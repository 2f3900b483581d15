import { TestBed } from "../../proof/runs/test-bed.ts";
import { confinementOf, type SandboxSettings } from "../../workspace/copies/confinement.ts";
import type { CopyOwner } from "../../workspace/copies/copy.ts";
import type { GateContext } from "../job.ts";
import type { Progress } from "../progress.ts";

type Site = Pick<GateContext, "copy" | "copyOwner" | "sandbox" | "record">;

/** For a conversation, in which the files at a turn's start may be the model's work too. */
export const withConfinedSetup = (owner: CopyOwner, sandbox: SandboxSettings): CopyOwner => ({
  ...owner,
  confineSetup: async (copy) =>
    (await confinementOf({ workspace: copy.workspace, copy, sandbox }, {})).checks,
});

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
