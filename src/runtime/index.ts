// The package's entry, `harness-kit`. Every name here is kept for ever: see docs/reference/library.md.
export type { Middleware } from "../agent/middleware.ts";
export { defineTool, type Tool } from "../agent/tool.ts";
export type { JournalEvent } from "../journal/events/events.ts";
export type { Finding as ProofFinding, Proof } from "../journal/events/proof.ts";
export type { Trust } from "../journal/events/trust.ts";
export type { RunSummary as RunResult } from "../journal/folds/summary.ts";
export * from "../verify/index.ts";
export type { DryRun } from "../workflow/plan/plan.ts";
export { proveChange } from "./library/change.ts";
export { type Conversation, openConversation, type Reply } from "./library/conversation.ts";
export type { Answer, Executor, Turn } from "./library/executor.ts";
export type {
  BacklogOptions,
  BacklogTask,
  ChangeOptions,
  ConversationOptions,
  Decision,
  JobOptions,
  LoadOptions,
  Pause,
  PlanOptions,
  ResumeOptions,
  WorkflowOptions,
} from "./library/options.ts";
export { followRun, resumeRun, runBacklog, runJob, runStatus, runWorkflow } from "./library/runs.ts";
export { loadWorkflow, planWorkflow, type WorkflowInfo } from "./library/workflows.ts";
export type { RunStatus } from "./records/status.ts";
