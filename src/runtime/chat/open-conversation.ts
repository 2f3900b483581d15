// Finds or begins the conversation that the options name, and takes hold of its journal.
import type { Overrides } from "../../journal/events/run-events.ts";
import { readRunEntry, type RunEntry, runIds } from "../../journal/file/runs.ts";
import { stateFolder, workspaceRoot } from "../../paths/project.ts";
import { formatList } from "../../text/format.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Budget } from "../../workflow/model.ts";
import { loadConfig } from "../config/config.ts";
import type { Host } from "../plan/host.ts";
import { checkOverrides } from "../plan/plan.ts";
import { findRun } from "../records/find-run.ts";
import { closeKilledRun, laterOverrides } from "../run/resume.ts";
import { overlaid } from "../config/overlaid.ts";
import { Session } from "../run/session.ts";
import { unfinishedUndo } from "../run/undo.ts";
import type { WiredRun } from "../run/wired-run.ts";

export interface ConversationOptions {
  workspace?: string | undefined;
  /** The conversation to go on with, or to begin under this id. */
  session?: string | undefined;
  /** Go on with the workspace's latest. */
  latest?: boolean | undefined;
  /** A `session` that has not begun is refused. */
  mustExist?: boolean | undefined;
  overrides?: Overrides | undefined;
  budget?: Budget | undefined;
  provider?: string | undefined;
  system?: string | undefined;
  maxIterations?: number | undefined;
  /** Command prefixes that the worker may run. */
  allow?: string[] | undefined;
  /** No verification, and no tools that hand work out. */
  bare?: boolean | undefined;
}

function existing({ session, latest, mustExist, workspace }: ConversationOptions): RunEntry | undefined {
  if (latest) {
    return findRun(undefined, workspace, {
      what: "conversation",
      accept: ({ start }) => start.kind === "conversation" && !start.cli,
    });
  }
  if (session === undefined) return undefined;
  if (!/^\w[\w.-]{0,79}$/.test(session)) {
    throw new UsageError("A session id is up to 80 letters, digits, dots, dashes and underscores.");
  }

  const entry = runIds(stateFolder()).includes(session) ? readRunEntry(stateFolder(), session) : undefined;
  if (!entry && mustExist) throw new UsageError(`There is no conversation ${session}.`);
  if (entry && entry.start.kind !== "conversation") {
    throw new UsageError(`${session} is a run, not a conversation. Use \`harness-agent resume ${session}\`.`);
  }
  if (entry?.start.cli) {
    throw new UsageError(`${session} is a conversation of ${entry.start.cli}. Go on with it there.`);
  }
  if (entry && entry.start.workspace !== workspaceRoot(workspace)) {
    throw new UsageError(
      `The conversation ${session} belongs to ${entry.start.workspace}. Go there, or give it as --workspace.`,
    );
  }
  return entry;
}

export async function openConversation(
  options: ConversationOptions,
  host: Host,
): Promise<{ session: Session; run: WiredRun }> {
  const { overrides = {}, budget = {}, provider, bare } = options;
  const root = workspaceRoot(options.workspace);
  const entry = existing(options);
  const configure = (): ReturnType<typeof loadConfig> => {
    const config = loadConfig(root);
    checkOverrides(overrides, config, undefined, Object.keys(host.executors ?? {}));
    return config;
  };

  if (!entry) {
    const config = configure();
    const start = {
      kind: "conversation",
      workflow: "conversation",
      source: null,
      inputs: {},
      overrides,
      budget,
      isolate: false,
    } as const;
    const session = await Session.begin(root, start, host, { writes: false, id: options.session });
    return { session, run: session.wire(config, {}, { provider, bare }) };
  }

  const session = await Session.reopen(entry, host);
  try {
    const undone = unfinishedUndo(session);
    await closeKilledRun(session);
    if (undone.length > 0) {
      const text = `Finished the undo that had been cut short: ${formatList(undone)}.`;
      session.journal.append({ type: "notice", key: "", text });
    }
    session.letGo();
    const config = configure();
    // Checking is never relaxed by something that was typed on another day.
    const { verify: _verify, ...earlier } = session.ledger.overrides;
    session.resume({
      overrides: laterOverrides(earlier, overrides),
      budget: overlaid(session.ledger.budget, budget),
    });
    return { session, run: session.wire(config, {}, { provider, bare }) };
  } catch (error) {
    await session.close();
    throw error;
  }
}
