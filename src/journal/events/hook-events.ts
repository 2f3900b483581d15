import * as z from "zod";
import { snapshotSchema } from "./outcome.ts";

export const agentCliSchema = z.enum(["claude", "codex"]);
export type AgentCli = z.infer<typeof agentCliSchema>;

/** What `harness-agent hook` records beside a job's events. The journal adds the turn's `key`. */
export const hookEvents = [
  z
    .object({ type: z.literal("hook.objected"), tree: snapshotSchema })
    .describe("The answer that came with these files was sent back to the model."),
  z
    .object({ type: z.literal("hook.waiting"), tasks: z.array(z.string()), tree: snapshotSchema })
    .describe("The model stopped while these ran in the background. The turn stays open."),
  z
    .object({ type: z.literal("hook.shared"), paths: z.array(z.string()), runs: z.array(z.string()) })
    .describe("These files changed while those conversations were at work too. `undo` leaves them alone."),
  z
    .object({ type: z.literal("hook.moved"), base: snapshotSchema })
    .describe(
      "The turn checked out or pulled older commits, or popped an older stash. Its proof starts from these files, which have them.",
    ),
] as const;
