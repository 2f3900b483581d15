// Workflow validation loads this file, so it imports nothing but zod.
import * as z from "zod";

const MIDDLEWARE = ["workspace", "scope", "loops", "time", "todos", "skeleton", "hints", "output"] as const;
export type MiddlewareName = (typeof MIDDLEWARE)[number];

const TOOLS = [
  "read",
  "write",
  "edit",
  "glob",
  "search",
  "shell",
  "web_fetch",
  "verify_facts",
  "todo",
  "skill",
  "remember",
  "recall",
  "dispatch",
  "run_workflow",
];

const switches = (names: readonly string[]): z.ZodObject<Record<string, z.ZodOptional<z.ZodBoolean>>> =>
  z.strictObject(Object.fromEntries(names.map((name) => [name, z.boolean().optional()])));

const contextSchema = z.strictObject({
  role: z
    .enum(["builder", "evaluator"])
    .optional()
    .describe("Chooses the defaults below. A job that may write is a builder."),
  compactAt: z
    .number()
    .min(0.3)
    .max(0.95)
    .optional()
    .describe("The share of the window that starts a compaction: 0.7 for a builder, 0.85 for an evaluator."),
  keep: z
    .number()
    .min(0)
    .max(0.5)
    .optional()
    .describe("The share kept word for word: 0.15 or 0.35, and at most half of `compactAt`."),
  window: z.int().min(4000).optional().describe("Tokens to use at most, in place of the model's window."),
});
export type ContextSettings = z.infer<typeof contextSchema>;

/** A job's `agent` key. */
export const agentSettingsSchema = z
  .strictObject({
    middleware: switches(MIDDLEWARE).optional().describe("Set one to `false` to switch it off."),
    use: z
      .array(z.string())
      .optional()
      .describe("Modules of your own middleware, relative to the workspace."),
    tools: switches(TOOLS).optional().describe("Set one to `false` to withhold it."),
    context: contextSchema.optional().describe("When and how the history is summarised."),
    sandbox: z.boolean().optional().describe("Hold shell commands to the job's `write` and `network`."),
  })
  .describe("Settings of the built-in agent.");
export type AgentSettings = z.infer<typeof agentSettingsSchema>;

/** What these start runs outside the sandbox, so a sandboxed job gets them only by asking. */
const DELEGATING = new Set(["dispatch", "run_workflow"]);

export const wantsTool = ({ tools, sandbox }: AgentSettings, name: string): boolean =>
  tools?.[name] ?? !(sandbox && DELEGATING.has(name));

/** The settings of a job that another has started. Its own can add to the parent's restrictions, and lift none. */
export function inheritSettings(parent: AgentSettings, own: AgentSettings): AgentSettings {
  const guard = (name: MiddlewareName): boolean =>
    parent.middleware?.[name] !== false || own.middleware?.[name] === true;
  return {
    middleware: {
      ...parent.middleware,
      ...own.middleware,
      workspace: guard("workspace"),
      scope: guard("scope"),
    },
    use: [...new Set([...(parent.use ?? []), ...(own.use ?? [])])],
    tools: Object.fromEntries(TOOLS.map((name) => [name, wantsTool(parent, name) && wantsTool(own, name)])),
    context: { ...parent.context, ...own.context },
    sandbox: parent.sandbox || own.sandbox,
  };
}
