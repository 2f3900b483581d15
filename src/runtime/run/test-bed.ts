import { randomUUID } from "node:crypto";
import { type ProofSite, TestBed } from "../../proof/runs/test-bed.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import type { Config } from "../config/config.ts";
import { sandboxSettings } from "../config/sandbox.ts";

/** A place to run the tests for a command that keeps no journal. `trusted` is the files that `fork.setup` runs on. */
export function testBedWithoutRun(
  workspace: Workspace,
  config: Config,
  trusted: Snapshot,
  listeners: Pick<ProofSite, "onCopying" | "onStart" | "onEnd"> = {},
): TestBed {
  const owner = { ...config.fork, home: workspace, run: randomUUID(), runFolder: workspace.store.scratch() };
  const sandbox = sandboxSettings(config, workspace.root, owner.runFolder);
  return new TestBed({ ...listeners, owner, sandbox }, trusted);
}
