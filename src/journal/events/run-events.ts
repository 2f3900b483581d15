import * as z from "zod";
import { agentCliSchema } from "./hook-events.ts";
import { failureReasonSchema, outcomeSchema, pauseReasonSchema, snapshotSchema } from "./outcome.ts";
import { trustSchema } from "./trust.ts";
import { usageSchema } from "./worker-events.ts";

/** What flags overrode. A resume may add to them. */
const overridesSchema = z.object({
  executor: z.string().optional(),
  onlyExecutor: z.boolean().optional().describe("Not even a named reviewer wins over `executor`."),
  model: z.string().optional(),
  verify: z.enum(["strict", "relocate", "warn", "off"]).optional(),
  yes: z.boolean().optional(),
  inPlace: z.boolean().optional(),
  temporal: z.union([z.string(), z.literal(false)]).optional(),
  gitRemote: z.string().optional(),
});
export type Overrides = z.infer<typeof overridesSchema>;

const budgetSchema = z.object({
  usd: z.number().optional(),
  tokens: z.number().optional(),
  timeMs: z.number().optional(),
  share: z
    .object({ usd: z.number().optional(), tokens: z.number().optional() })
    .optional()
    .describe("The most that one item of a merge queue may spend."),
});

export const endingSchema = z.object({
  status: z.enum(["accepted", "failed", "paused", "interrupted"]),
  reason: z.union([failureReasonSchema, pauseReasonSchema]).optional(),
  message: z.string().optional(),
  phase: z.string().optional().describe("The key of the phase that failed or is waiting."),
  changed: z
    .array(z.string())
    .optional()
    .describe("For a run that failed: the paths whose changes it left in the user's files."),
  resetsAt: z.string().optional().describe("When a usage limit lifts."),
  branch: z.string().optional().describe("Where an isolated run or a backlog left its result."),
  leftOut: z
    .array(z.string())
    .optional()
    .describe("The files with uncommitted work that is not on that branch."),
});
export type Ending = z.infer<typeof endingSchema>;

const refusalSchema = z.object({
  code: z.enum(["WORK_MISSING", "BRANCH_SWITCHED", "NOT_CHECKED", "CHECK_FAILED"]),
  message: z.string(),
  tree: snapshotSchema.optional().describe("The files that a second approval agrees to, if one can."),
  branch: z.string().optional().describe("The branch that it agrees to."),
  missing: z.array(z.string()).optional().describe("The paths whose changes it agrees to go on without."),
});
export type Refusal = z.infer<typeof refusalSchema>;

const onRejectSchema = z
  .enum(["repair", "round", "continue", "stop"])
  .describe(
    "What a rejection leads to. `repair`: the worker gets the comment. Otherwise the phase fails, and its loop starts another `round`, the workflow will `continue`, or the run or task will `stop`.",
  );
export type OnReject = z.infer<typeof onRejectSchema>;

/** Events of a whole run. */
export const runEvents = [
  z
    .object({
      type: z.literal("run.started"),
      run: z.string(),
      kind: z.enum(["workflow", "dispatch", "backlog", "conversation"]),
      cli: agentCliSchema
        .optional()
        .describe("The program that the conversation is held in, if the hook recorded it."),
      workflow: z.string(),
      workspace: z.string(),
      version: z.string().describe("Of harness-kit."),
      source: z.unknown().describe("The workflow's files, or the dispatched job, as they were."),
      inputs: z.record(z.string(), z.unknown()),
      overrides: overridesSchema,
      budget: budgetSchema,
      isolate: z.boolean(),
      onto: z
        .object({ branch: z.string(), commit: z.string() })
        .optional()
        .describe("For a backlog: the branch that it lands on, and the commit that `tree` is of."),
      inRepository: z.boolean().optional().describe("Whether the workspace was part of a git repository."),
      head: z
        .string()
        .nullable()
        .optional()
        .describe("The commit that was checked out. Null before the first."),
      uncommitted: z
        .array(z.string())
        .optional()
        .describe("For an isolated run: the changed paths that `git commit --all` would have taken."),
      tree: snapshotSchema,
      branch: z.string().optional().describe("The branch that was checked out, or `HEAD` if none was."),
    })
    .describe("A run began. It is always the first event."),
  z
    .object({
      type: z.literal("run.resumed"),
      overrides: overridesSchema,
      budget: budgetSchema,
    })
    .describe("A new process took the run up."),
  z
    .object({ type: z.literal("run.recovering") })
    .describe("A new process found that the run had been killed."),
  z
    .object({ type: z.literal("run.rewound"), phase: z.string() })
    .describe("This phase, and all that began after it, are to run again."),
  endingSchema
    .extend({ type: z.literal("run.settled"), usage: usageSchema, trust: trustSchema.optional() })
    .describe("The process is done with the run. Without one, it is running or was killed."),
  z
    .object({ type: z.literal("run.undone"), usage: usageSchema })
    .describe("The run's changes were taken back."),
] as const;

const lane = z
  .string()
  .optional()
  .describe("The parallel item whose files these are. Absent for the run's own.");

/** Events of one phase. The journal adds its `key`. */
export const phaseEvents = [
  z
    .object({ type: z.literal("message.received"), id: z.string(), text: z.string() })
    .describe("In a conversation, what the person said. The turn with this key answers it."),
  z
    .object({
      type: z.literal("phase.started"),
      kind: z.enum(["job", "command", "script", "ask", "restore", "commit", "group", "use", "land"]),
      lane,
      summary: z.string().optional().describe("The command or script."),
      round: z.number().optional().describe("For a phase of a group with `repeat`: which round it is in."),
      label: z
        .string()
        .optional()
        .describe("For a phase of a group with `forEach`: its item, in a few words."),
      before: snapshotSchema,
    })
    .describe("A phase began, or began again on a resume."),
  outcomeSchema
    .extend({ type: z.literal("phase.settled") })
    .describe("A phase ended. A resume reuses its outcome."),
  z
    .object({ type: z.literal("phase.stopped"), tree: snapshotSchema })
    .describe("A phase was paused or interrupted, and its work was left as it is."),
  z
    .object({
      type: z.literal("turn.stopped"),
      status: z.enum(["paused", "interrupted"]),
      ...endingSchema.pick({ reason: true, message: true, resetsAt: true }).shape,
      changed: z.array(z.string()),
      before: snapshotSchema,
      after: snapshotSchema,
    })
    .describe(
      "How a conversation's turn was cut short, and what it had changed. A later `phase.settled` only closes it.",
    ),
  z
    .object({ type: z.literal("files.edited"), lane, from: snapshotSchema, to: snapshotSchema })
    .describe("Someone other than the run changed files. Those changes survive `restore` and `undo`."),
  z
    .object({ type: z.literal("branch.switched"), branch: z.string() })
    .describe("The run goes on on this branch: its own command switched, or a person agreed."),
  z
    .object({ type: z.literal("copy.filling"), done: z.number(), total: z.number() })
    .describe("A copy is being made, and has this many of its ignored files."),
  z
    .object({ type: z.literal("item.started"), item: z.string(), base: snapshotSchema })
    .describe("An item of a parallel group got a copy of `base`."),
  z
    .object({
      type: z.literal("items.merged"),
      landed: z.array(z.string()),
      conflicts: z.array(z.object({ item: z.string(), paths: z.array(z.string()) })),
      from: snapshotSchema,
      to: snapshotSchema,
      commit: z.string().optional().describe("For a backlog: the commit that its branch has moved to."),
    })
    .describe("A parallel group's items were merged and checked, and are about to reach the files."),
  z
    .object({ type: z.literal("merge.rejected"), from: snapshotSchema, to: snapshotSchema })
    .describe("The merged items failed their checks. `to` holds them, and the files stay at `from`."),
  z
    .object({
      type: z.literal("pause.requested"),
      reason: z.enum(["approval", "question"]),
      text: z.string(),
      onReject: onRejectSchema.optional(),
      refusal: refusalSchema.optional().describe("Why the approval before this request did not count."),
    })
    .describe("The run waits for a person."),
  z
    .object({
      type: z.literal("pause.answered"),
      decision: z.enum(["approve", "reject", "answer"]),
      text: z.string(),
      by: z.enum(["person", "--yes"]),
    })
    .describe("A person approved, rejected or answered."),
] as const;
