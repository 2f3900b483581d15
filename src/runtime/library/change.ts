import type { Proof } from "../../journal/events/proof.ts";
import { workspaceRoot } from "../../paths/project.ts";
import * as engine from "../change/prove-change.ts";
import { checked, optionsOf } from "./arguments.ts";
import type { ChangeOptions } from "./options.ts";

/** Proves a change, as `harness-verify --change` does. Throws a `UsageError` if there is no way to run the tests. */
export async function proveChange(options: ChangeOptions = {}): Promise<Proof> {
  const given = checked("Wrong options for proveChange", optionsOf.change, options);
  const { workspace, base, rev, test, report, prove, timeout, signal = new AbortController().signal } = given;
  const terms = { run: test, report, prove, timeoutMs: timeout };
  return engine.proveChange({ root: workspaceRoot(workspace), base, rev, terms, signal });
}
