// A workflow after loading: validated, with the original harness-kit's keys translated and `defaults` applied.
import type { OutputType } from "../job/output-type.ts";
import type { TestTerms } from "../journal/events/proof.ts";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Liquid source. Where it is wholly one `{{ }}`, its value keeps its type. */
export type Template = string;

/** CEL source. */
export type Expression = string;

/** A shell string is never a template, unless it is wholly one input of type `command`. */
export type CommandSource = { shell: string } | { input: string } | { argv: Template[] };

export interface Input {
  type: "string" | "number" | "boolean" | "list" | "command";
  description?: string | undefined;
  /** Without one, the input is required. */
  default?: Json | undefined;
}

export interface Budget {
  usd?: number | undefined;
  tokens?: number | undefined;
  timeMs?: number | undefined;
  /** The most that one item of a group with `land` may spend. */
  share?: Pick<Budget, "usd" | "tokens"> | undefined;
}

export interface Workflow {
  name: string;
  description?: string | undefined;
  /** Absolute. */
  file: string;
  inputs: Record<string, Input>;
  /** As in the configuration. */
  executors: Record<string, { command?: string[]; acp?: string[]; args?: string[]; hermetic?: boolean }>;
  budget: Budget;
  /** `run` takes up its latest run, if that was cut short. */
  autoResume?: boolean | undefined;
  phases: Phase[];
}

interface Common {
  name: string;
  when?: Expression | undefined;
  timeoutMs?: number | undefined;
  continueOnFailure: boolean;
  humanConfirm: boolean;
}

export interface JobPhase extends Common {
  kind: "job";
  /** `prompt`, or the contents of `promptFile`. */
  prompt: Template;
  /** Empty when the workflow names none. */
  executor: Template[];
  /** An executor. The job would rather have another vendor's. */
  unlike?: Template | undefined;
  /** A duration that only the run can give, in place of `timeoutMs`. */
  timeout?: Template | undefined;
  model?: Template | undefined;
  system?: Template | undefined;
  maxTurns?: number | undefined;
  contextFiles: Template[];
  constraints: Template[];
  write: Template[];
  allow: string[];
  network: boolean;
  inPlace?: boolean | undefined;
  checks: {
    run: CommandSource;
    env: Record<string, Template>;
    expect: "pass" | "fail";
    missingCode?: boolean | undefined;
    when?: Expression | undefined;
    timeoutMs?: number | undefined;
  }[];
  /** What it leaves out comes from the configuration. */
  tests?:
    | (Partial<Omit<TestTerms, "run" | "prove">> & {
        run?: CommandSource | undefined;
        prove?: Expression | undefined;
        when?: Expression | undefined;
      })
    | undefined;
  evidence: {
    facts: number;
    cite: Template[];
    changes?: "some" | "all" | undefined;
    absent?: { text: Template[]; in: Template[] } | undefined;
  };
  base?: Template | undefined;
  output?: OutputType | undefined;
  verify: "strict" | "relocate" | "warn" | "off";
  retries: number;
  stallMs: number;
  mcp: string[];
  serve?: { command: CommandSource; url: Template } | undefined;
  settings: { agent?: Json | undefined; claude?: Json | undefined };
}

interface CommandPhase extends Common {
  kind: "command";
  command: CommandSource;
  env: Record<string, Template>;
  stdin?: Template | undefined;
}

interface ScriptPhase extends Common {
  kind: "script";
  /** Absolute. */
  script: string;
  args: Template[];
  /** Every string in it, at any depth, is a template. */
  with: Record<string, Json>;
  env: Record<string, Template>;
}

interface AskPhase extends Common {
  kind: "ask";
  question: Template;
}

interface RestorePhase extends Common {
  kind: "restore";
  snapshot: Template;
}

interface CommitPhase extends Common {
  kind: "commit";
  message: Template;
}

export interface GroupPhase extends Common {
  kind: "group";
  phases: Phase[];
  /** Bounds every job inside. */
  write?: Template[] | undefined;
  repeat?:
    | { max: number | Template; while?: Expression; until?: Expression; exhausted: "fail" | "continue" }
    | undefined;
  forEach?: Expression | undefined;
  /** How many at once; `true` is all. */
  parallel?: number | true | Template | undefined;
  /** The items land one by one, as each is ready. The templates are filled in for each item. */
  land?:
    | {
        id?: Template | undefined;
        title?: Template | undefined;
        after: Template[];
        /** They prove every landing. */
        tests?: JobPhase["tests"];
        /** Only a backlog has it: the commit of an item that an earlier run has landed. */
        commit?: Template | undefined;
      }
    | undefined;
}

export interface UsePhase extends Common {
  kind: "use";
  workflow: Workflow;
  /** Every string in it, at any depth, is a template. */
  with: Record<string, Json>;
  /** Bounds every job inside. */
  write?: Template[] | undefined;
}

export type Phase =
  | JobPhase
  | CommandPhase
  | ScriptPhase
  | AskPhase
  | RestorePhase
  | CommitPhase
  | GroupPhase
  | UsePhase;
