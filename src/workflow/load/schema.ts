// The YAML of a workflow, key by key. The descriptions are what an editor and the manual show.
import * as z from "zod";
import { agentSettingsSchema } from "../../agent/settings.ts";
import { parseDuration } from "./duration.ts";

export const BUILT_IN_EXECUTORS = ["claude", "codex", "gemini", "opencode", "agent", "auto"];

const text = z.string().min(1);
/** YAML reads `3000` and `true` as other types, but a person means them as text. */
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const oneOrMore = <T extends z.ZodType>(item: T) => z.union([item, z.array(item)]);
const LIQUID = /\{[{%]/;
const computed = z.string().regex(LIQUID, "must be a number or a {{ template }}");
const count = z.int().min(1);

const NOT_A_DURATION = "must be a duration of up to 24 days with a unit, such as 90s, 45m or 1h30m";
const duration = z
  .string(NOT_A_DURATION)
  .refine((value) => parseDuration(value) !== undefined, NOT_A_DURATION)
  .transform(parseDuration);

const durationOrComputed = z
  .string(NOT_A_DURATION)
  .refine((value) => LIQUID.test(value) || parseDuration(value) !== undefined, NOT_A_DURATION)
  .transform((value) => parseDuration(value) ?? value);

const command = z.union([text, z.boolean(), z.array(scalar).min(1)]);
const env = z
  .record(z.string().regex(/^[^=\0]+$/, "must be the name of a variable"), scalar)
  .describe("Environment variables. Each value is a template.");
const condition = z.union([text, z.boolean()]);
const write = oneOrMore(text);
const values = z.record(z.string(), z.unknown());

const check = z.strictObject({
  run: command.describe("A shell string, or a list that runs with no shell."),
  env: env.optional(),
  expect: z
    .enum(["pass", "fail"])
    .optional()
    .describe("Whether the command must pass (the default) or fail."),
  missingCode: z
    .boolean()
    .optional()
    .describe(
      "With `expect: fail`, tests that cannot load count as failing, as their code is not written yet.",
    ),
  timeout: duration.optional().describe("The longest the check may take."),
  when: condition.optional().describe("A CEL condition. The check is left out unless it holds."),
});

export const testSettingsSchema = z
  .strictObject({
    run: command.describe("The test command: a shell string, or a list that runs with no shell."),
    prove: z.boolean().describe("Some test must fail without the change to the code."),
    report: oneOrMore(text).describe("Globs of the JUnit XML or TAP files that the command writes."),
    files: oneOrMore(text).describe(
      "Globs of the tests and what configures them, in place of the usual ones.",
    ),
    known: oneOrMore(text).describe(
      "Tests, suites or files that may fail, by name or glob. One that passed before must still pass.",
    ),
    onLook: z
      .enum(["ask", "accept", "reject"])
      .describe("What a job does when its proof needs a look. `ask` by default."),
    timeout: duration.describe("The longest that one run of the command may take. 30m by default."),
  })
  .partial();

const tests = z.union([
  command,
  testSettingsSchema.extend({
    prove: condition
      .optional()
      .describe("Some test must fail without the change to the code. May be a CEL condition."),
    when: condition.optional().describe("A CEL condition. The change is not proved unless it holds."),
  }),
]);

const land = z
  .strictObject({
    id: text.describe("A template: the item's id. By default its number, or the name of its phase."),
    title: text.describe("A template: what the item is called. By default its id."),
    after: oneOrMore(text).describe("Templates: the ids of the items that must land before it starts."),
    tests: tests.describe("As a job's `tests`. It proves every landing."),
  })
  .partial();

/** The keys that `defaults` can give to every job. */
export const jobSettingsSchema = z
  .strictObject({
    executor: oneOrMore(text).describe(
      "The worker: a built-in name, a configured one or `auto`. A list falls back in order.",
    ),
    unlike: text.describe(
      "An executor to avoid, such as the author's: the others of `claude`, `codex`, `gemini` and `opencode` are tried first. `executor` and `model` win over it.",
    ),
    model: text.describe("The model. With a list of executors, it is for the first only."),
    system: z.string().describe("A system prompt for the worker."),
    maxTurns: count.describe("The most model turns the worker may take."),
    contextFiles: oneOrMore(text).describe(
      "Files or globs to put in the brief, up to 1 MB. A glob skips what git ignores.",
    ),
    constraints: oneOrMore(text).describe("Sentences to add to the brief."),
    write: write.describe("Globs the job may change; `!glob` excludes. Without it the job is read-only."),
    allow: oneOrMore(text).describe("Command prefixes the worker may run besides its checks; `*` is any."),
    network: z.boolean().describe("Whether the worker may use the network. `false` by default."),
    inPlace: z.boolean().describe("Work in your own files, and not in a copy."),
    checks: z
      .union([text, check, z.array(z.union([command, check]))])
      .describe(
        "Commands the harness runs after the worker answers. Each is a command, or has the keys below.",
      ),
    tests: tests.describe(
      "Proves the job's change: a test command, `true` for the project's, or the keys of the configuration's `tests` with an optional `when`.",
    ),
    evidence: z
      .strictObject({
        facts: z.int().min(0).describe("The least number of true claims. 1 by default."),
        cite: oneOrMore(text).describe("Files or globs that must each be quoted."),
        changes: z.enum(["some", "all"]).describe("Quote a changed line in some changed file, or in all."),
        absent: z
          .strictObject({ text: oneOrMore(text), in: oneOrMore(text) })
          .describe("Literal texts that must occur in none of these files or globs."),
      })
      .partial()
      .describe("What the answer must prove."),
    base: text.describe(
      'The snapshot or git revision that `at: "before"` cites, and that the proof starts from. By default the start of the job.',
    ),
    output: z
      .union([text, z.array(z.unknown()), values])
      .describe(
        "The type of the answer's `data`: `string`, `number`, `boolean`, `fact`, `a | b`, `[T]`, or a map (`key?` is optional).",
      ),
    verify: z
      .enum(["strict", "relocate", "warn", "off"])
      .describe("How strictly facts are held to the files. `strict` by default."),
    retries: z.int().min(0).max(100).describe("Repair turns after a rejection, up to 100. 2 by default."),
    timeout: durationOrComputed.describe("The longest the job may take. 2h by default."),
    stallTimeout: duration.describe("Silence allowed while no tool is running. 10m by default."),
    mcp: oneOrMore(text).describe("MCP servers the worker may use: `browser`, or configured ones."),
    serve: z
      .strictObject({ command, url: text })
      .describe("A server that runs during the job, once its URL answers."),
    agent: agentSettingsSchema,
  })
  .partial();

export const commonSchema = z.strictObject({
  name: text.describe("Unique in this file: a letter, then letters, digits, `_` and `-`."),
  description: z.string().optional().describe("A note for whoever reads the workflow."),
  when: condition.optional().describe("A CEL condition. The phase is skipped unless it holds."),
  timeout: duration.optional().describe("The longest the phase may take."),
  continueOnFailure: z.boolean().optional().describe("Go on to the next phase even if this one fails."),
  humanConfirm: z
    .boolean()
    .optional()
    .describe(
      "Pause for approval afterwards. A job that is sent back runs again with the comment; any other phase fails.",
    ),
});

const phaseList = z.array(z.unknown()).min(1);
const bound = write.optional().describe("Globs that bound what any job inside may change.");

/** One schema for each kind of phase. Lists of phases are left open, so that each is checked by itself. */
export const phaseSchemas = {
  job: commonSchema.extend({
    prompt: text.optional().describe("The task for an agent. A template."),
    promptFile: text.optional().describe("A file that holds the prompt, relative to this one."),
    ...jobSettingsSchema.shape,
  }),
  command: commonSchema.extend({
    command: command.describe(
      "A shell string, which is never a template, or a list that runs with no shell.",
    ),
    env: env.optional(),
    stdin: scalar.optional().describe("The command's standard input. A template."),
  }),
  script: commonSchema.extend({
    script: text.describe("A JavaScript module, relative to this file. It runs in a child process."),
    args: z.array(scalar).optional().describe("The script's arguments. Each is a template."),
    with: values.optional().describe("The script's input. Each string in it is a template."),
    env: env.optional(),
  }),
  ask: commonSchema.extend({
    ask: text.describe("A question for a person. The answer is the phase's output."),
  }),
  restore: commonSchema.extend({
    restore: text.describe("A snapshot of this run, such as `{{ build.before }}`, to put the files back to."),
  }),
  commit: commonSchema.extend({
    commit: text.describe(
      "Commits the run's accepted changes with this message. Not inside a parallel group.",
    ),
  }),
  group: commonSchema.extend({
    phases: phaseList,
    write: bound,
    repeat: z
      .strictObject({
        max: z.union([count, computed]).describe("The most rounds."),
        while: condition.optional().describe("A CEL condition, tested before each round."),
        until: condition.optional().describe("A CEL condition, tested after each round."),
        exhausted: z
          .enum(["fail", "continue"])
          .optional()
          .describe("What running out of rounds means. `fail` by default."),
      })
      .optional()
      .describe("Run the phases in rounds."),
    forEach: z
      .union([text, z.array(z.unknown())])
      .optional()
      .describe("A list, or a CEL expression that gives one. The phases run for each `item`."),
    parallel: z
      .union([count, z.boolean(), computed])
      .optional()
      .describe("How many items, or without `forEach` how many phases, run at once; `true` is all."),
    land: z
      .union([z.boolean(), land])
      .optional()
      .describe(
        "With `parallel`: each item lands when it is ready, or goes back to its worker if it does not fit.",
      ),
  }),
  use: commonSchema.extend({
    use: text.describe("Another workflow, by name or by a path relative to this file."),
    with: values.optional().describe("Its inputs. Each string is a template."),
    write: bound,
  }),
};

export const inputSchema = z.strictObject({
  type: z
    .enum(["string", "number", "boolean", "list", "command"])
    .optional()
    .describe("`string` by default."),
  description: z.string().optional().describe("What it is for."),
  default: z.unknown().optional().describe("Without one, the input is required. `null` makes it optional."),
});

export const executorsSchema = z
  .record(
    z.string(),
    z
      .strictObject({
        command: z.array(text).min(1).describe("The program and its arguments."),
        acp: z
          .array(text)
          .min(1)
          .describe(
            "In place of command: an agent that speaks the Agent Client Protocol, and its arguments.",
          ),
        args: z.array(z.string()).describe("More arguments for it."),
        hermetic: z
          .boolean()
          .describe(
            "Give the agent the job alone: none of your or the project's instruction files, skills, settings, hooks or MCP servers. Its login stays.",
          ),
      })
      .partial(),
  )
  .describe(
    "Workers by name: settings for a built-in one, any ACP agent, or any program that reads a brief on standard input.",
  );

/** What is wrong with an entry of `executors`. `isKnown` is true if its name already stands for a worker. */
export function executorMistake(
  name: string,
  { command, acp }: { command?: unknown; acp?: unknown },
  isKnown = false,
): string | undefined {
  if (command && acp) return `the executor ${JSON.stringify(name)} has both command and acp; keep one`;
  if (command || acp || isKnown || BUILT_IN_EXECUTORS.includes(name)) return undefined;
  return `the executor ${JSON.stringify(name)} needs a command, or acp`;
}

export const headSchema = z.strictObject({
  workflow: text.optional().describe("The workflow's name. The file's name by default."),
  name: text.optional().describe("The same as `workflow`."),
  description: z.string().optional().describe("What it does, for `harness-agent list`."),
  inputs: values.optional(),
  defaults: values.optional(),
  executors: executorsSchema.optional(),
  budget: z
    .strictObject({ usd: z.number().positive(), tokens: count, time: duration })
    .partial()
    .optional()
    .describe("The run pauses when one of these is spent. That of a used workflow is ignored."),
  autoResume: z
    .boolean()
    .optional()
    .describe(
      "Running it again with the same inputs resumes its latest run, if that was interrupted or paused.",
    ),
  phases: phaseList,
});

/** A whole workflow file, for editors. Generate JSON Schema from it with `io: "input"`. */
export function workflowSchema(): z.ZodType {
  const phases: z.ZodType = z.lazy(() => z.array(phase).min(1)).describe("Steps that run in order.");
  const phase = z.union(Object.values({ ...phaseSchemas, group: phaseSchemas.group.extend({ phases }) }));
  return headSchema.extend({
    inputs: z
      .record(z.string(), inputSchema.nullable())
      .optional()
      .describe("Values given with `-i NAME=VALUE`."),
    defaults: jobSettingsSchema
      .optional()
      .describe(
        "Job keys that every job in this file inherits. A job's own key wins; `evidence` and `agent` merge by key.",
      ),
    phases,
  });
}
