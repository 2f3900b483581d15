import { resolve } from "node:path";
import * as z from "zod";
import { runProcess } from "../../process/run.ts";
import type { Sandbox } from "../../process/sandbox-runtime.ts";
import { printable } from "../../text/text.ts";
import type { Assignment } from "../assignment.ts";
import { defineTool, type Tool } from "../tool.ts";
import { whyNotAllowed } from "./allow.ts";
import { pathSchema } from "./files.ts";
import { sandboxPolicy } from "./sandbox-policy.ts";

const DEFAULT_SECONDS = 600;
const MOST_SECONDS = 3600;

interface ShellOptions {
  /** Asks a person about a command that is not allowed. */
  approve?: ((command: string) => Promise<boolean>) | undefined;
  sandbox?: Sandbox | undefined;
}

export function shellTool(assignment: Assignment, { approve, sandbox }: ShellOptions): Tool {
  const { owner, permissions, withoutKeys, copy } = assignment;
  const allowed = permissions.commands.map((command) => `\`${command}\``).join(", ") || "none";
  const rule = permissions.commands.includes("*")
    ? ""
    : ` Each command in it must begin with one of these: ${allowed}.${approve ? " The user is asked about any other." : ""}`;

  return defineTool({
    name: "shell",
    description: `Runs a bash command with no input, and returns its output. Whatever it leaves running is stopped.${rule}`,
    input: z.object({
      command: z.string().min(1),
      cwd: pathSchema.optional(),
      timeoutSeconds: z
        .number()
        .positive()
        .max(MOST_SECONDS)
        .optional()
        .describe(`${DEFAULT_SECONDS} unless set.`),
    }),
    // The command has a deadline of its own, which keeps the output so far.
    timeoutMs: Infinity,
    summary: ({ command }) => command,
    access: ({ cwd }) => ({ reads: cwd }),
    async refuse({ command }) {
      const reason = whyNotAllowed(command, permissions.commands);
      if (reason === undefined) return undefined;
      if (!approve) return `${reason}. Allowed: ${allowed}.`;
      return (await approve(command))
        ? undefined
        : "the user said no. Do not look for another way to run it.";
    },
    async run({ command, cwd = ".", timeoutSeconds = DEFAULT_SECONDS }, { signal }) {
      const launch = {
        cwd: resolve(assignment.cwd, cwd),
        owner,
        env: { ...copy?.commands.env, ...withoutKeys },
        timeoutMs: timeoutSeconds * 1000,
        signal,
      };
      const exit = await (sandbox
        ? sandbox(command, sandboxPolicy(assignment), launch)
        : runProcess({ ...launch, sandbox: copy?.commands.sandbox, command: ["bash", "-c", command] }));

      const output = printable(exit.output).trimEnd();
      if (exit.code === 0) return output;
      const ending = exit.timedOut
        ? `Stopped after ${timeoutSeconds} s.`
        : exit.code === null
          ? "The command was stopped before it ended."
          : `Exit code ${exit.code}.`;
      return { ok: false, text: output ? `${output}\n${ending}` : ending };
    },
  });
}
