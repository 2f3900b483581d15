// One job on a worker: the ordinary gate, in a copy.
import { mkdirSync, rmSync } from "node:fs";
import { agentExecutor } from "../../executors/agent.ts";
import { withoutGit } from "../../job/away/relay.ts";
import { endOfTurn } from "../../job/away/trip.ts";
import { runJob } from "../../job/gate.ts";
import type { Job, JobResult } from "../../job/job.ts";
import { conformData } from "../../job/output-type.ts";
import type { Reported } from "../../journal/events/away-events.ts";
import type { Outcome, StoredFact } from "../../journal/events/outcome.ts";
import { withBrowser } from "../../runtime/config/browser.ts";
import type { Config } from "../../runtime/config/config.ts";
import { sandboxSettings } from "../../runtime/config/sandbox.ts";
import { createExecutors, createRoster } from "../../runtime/plan/executors.ts";
import { addSecrets } from "../../verify/secrets/mask.ts";
import { Copies } from "../../workspace/copies/copies.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { allowanceOf } from "./allowance.ts";
import { foldersOf, relocate } from "./folders.ts";
import type { Request } from "./protocol.ts";
import type { Reporter } from "./reporter.ts";

/** What a worker brings to each of its jobs. */
export interface Bench {
  name: string;
  /** Marks the processes that it starts. */
  owner: string;
  workspace: Workspace;
  config: Config;
  /** Hides this machine's secrets. */
  mask: <Value extends object>(value: Value) => Value;
}

const NO_IGNORED_FILES = "Quote no file that git ignores. Only the others can be checked.";

/** A quote is of a file that travels anyway, and the run must be able to compare the two. */
function maskedButForQuotes(result: Outcome, { output }: Job, mask: Bench["mask"]): Outcome {
  const quoting = (fact: StoredFact): StoredFact => ({
    ...mask(fact),
    file: fact.file,
    exactText: fact.exactText,
  });
  const masked = { ...mask(result), facts: result.facts.map(quoting) };
  if (!output || result.data === null) return masked;
  const inData: StoredFact[] = [];
  conformData(output, result.data, (fact) => inData.push(quoting(fact as StoredFact)));
  return { ...masked, data: conformData(output, masked.data, () => inData.shift()).value };
}

export async function work(
  bench: Bench,
  request: Request,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<JobResult> {
  const { workspace, config, owner, mask } = bench;
  const { log, tree } = reporter;
  addSecrets(request.secrets);
  const allowance = allowanceOf(request);
  log.forEach(allowance.count);
  const history = [...request.history, ...log];
  const record = (event: Reported): void => {
    const masked = mask(withoutGit(event));
    log.push(masked);
    history.push(masked);
    allowance.count(event);
  };
  endOfTurn(log, tree, "Its worker was lost during this turn.").forEach(record);
  record({ type: "job.taken", worker: bench.name });

  const folder = workspace.store.scratch();
  const copies = new Copies({ ...config.fork, home: workspace, run: owner, runFolder: folder });
  try {
    mkdirSync(folder, { recursive: true });
    const equipped = withBrowser(config, folder);
    const { model, providers, mcp } = equipped;
    const journal = { folder, events: history, append: (event: object) => record(event as Reported) };
    const agent = agentExecutor({ journal, workspace: workspace.root, model, providers, mcp });
    const copy = await copies.take({ origin: workspace, at: tree, signal });
    const job = relocate(request.job, request.folders, foldersOf(copy.workspace.root));
    const result = await runJob(
      { ...job, constraints: [...job.constraints, NO_IGNORED_FILES] },
      {
        workspace: copy.workspace,
        copy,
        copyOwner: copies.owner,
        sandbox: sandboxSettings(config, workspace.root, folder),
        tree,
        history,
        executors: createRoster(createExecutors(equipped, request.executors, agent)),
        allowance,
        owner,
        signal,
        record,
        snapshotsOnly: true,
      },
    );
    return "facts" in result ? maskedButForQuotes(result, job, mask) : mask(result);
  } catch (error) {
    if (error instanceof CopyError && signal.aborted) return { status: "interrupted", tree };
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
    await copies.close();
  }
}
