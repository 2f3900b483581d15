import { resolve } from "node:path";
import { describeAgent } from "../../executors/agent.ts";
import type { Executor } from "../../job/executor.ts";
import { runFolder } from "../../journal/file/runs.ts";
import { stateFolder } from "../../paths/project.ts";
import { UsageError } from "../../text/usage-error.ts";
import { formatDiagnostic } from "../../workflow/load/diagnostic.ts";
import { dryRun } from "../../workflow/plan/dry-run.ts";
import type { DryRun } from "../../workflow/plan/plan.ts";
import { loadStubs, type Stubs } from "../../workflow/plan/stubs.ts";
import { withBrowser } from "../config/browser.ts";
import { configuredSettings } from "../config/run-settings.ts";
import { createExecutors, declaredExecutors, likelyForAuto } from "../plan/executors.ts";
import type { Host } from "../plan/host.ts";
import { checkOverrides, type Plan } from "../plan/plan.ts";
import type { RunOptions } from "./run.ts";

/** What `startRun` would do with a plan. `stubs` is the path of a file of results to assume. */
export function rehearse(
  plan: Plan,
  { overrides = {}, budget, stubs }: RunOptions & { stubs?: string | undefined },
  added: Host["executors"] = {},
): Promise<DryRun> {
  const { root, config, workflow, inputs, protect } = plan;
  checkOverrides(overrides, config, workflow, Object.keys(added));
  const agent: Pick<Executor, "describe"> = { describe: ({ model }) => describeAgent(config, model) };
  const folder = runFolder(stateFolder(), "RUN");
  const executors = createExecutors(withBrowser(config, folder), declaredExecutors(workflow), agent);

  return dryRun(workflow, {
    root,
    inputs,
    settings: { ...configuredSettings(config, root, folder), overrides, protect },
    stubs: stubs === undefined ? new Map() : readStubs(stubs, plan),
    maxUsd: budget?.usd ?? workflow.budget.usd,
    executorsNamed: (wanted) =>
      (wanted === "auto" ? likelyForAuto(config, root) : [wanted]).flatMap((name) => {
        const executor = Object.hasOwn(added, name) ? added[name] : executors.get(name);
        return executor ? [{ name, executor }] : [];
      }),
  });
}

function readStubs(file: string, { workflow }: Plan): Stubs {
  const loaded = loadStubs(resolve(file), workflow);
  if ("stubs" in loaded) return loaded.stubs;
  throw new UsageError(loaded.errors.map((error) => formatDiagnostic(error)).join("\n"));
}
