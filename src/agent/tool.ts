/** A zod 4 schema, known by its shape, since zod's own type admits only schemas of the same release. */
interface ZodSchema<Output> {
  _zod: { output: Output };
}

export interface ToolResult {
  ok: boolean;
  /** What the model reads. */
  text: string;
}

interface ToolContext {
  /** The phase's key. */
  key: string;
  /** The call's id, which is unique within one reply of the model. */
  id: string;
  /** The folder that the job works in. */
  cwd: string;
  /** Aborted at the tool's deadline, and when the job is stopped. */
  signal: AbortSignal;
}

/** The file or folder that a call touches, relative to `cwd` or absolute. */
export interface Access {
  reads?: string | undefined;
  writes?: string | undefined;
}

export interface Tool<Input = unknown> {
  /** Letters, digits, `_` and `-`; at most 64. */
  name: string;
  description: string;
  /** A zod object, which also checks the input, or a JSON Schema, which only describes it. */
  input: ZodSchema<Input> | { jsonSchema: object };
  /** Whether neighbouring calls to such tools may run at once. Any other call runs alone. */
  concurrent?: boolean | undefined;
  /** Two minutes unless set. `Infinity` leaves only the job's own deadline. */
  timeoutMs?: number | undefined;
  /** A few words that show the call to a person. */
  summary?(input: Input): string;
  /** Declares a path for the workspace and scope guards to judge. */
  access?(input: Input): Access;
  /** Returns the reason if the call may not run. The deadline starts afterwards, so it may ask a person. */
  refuse?(input: Input): Promise<string | undefined>;
  /** A string is a success. The message of an error that it throws goes to the model. */
  run(input: Input, context: ToolContext): string | ToolResult | Promise<string | ToolResult>;
}

/** Infers the input's type from its schema. */
export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;

export const failed = (text: string): ToolResult => ({ ok: false, text });
