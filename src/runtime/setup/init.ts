// A project's first configuration and workflow.
import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../text/usage-error.ts";
import { projectCommand } from "../../proof/project-commands.ts";

const configuration = (
  test: string | undefined,
): string => `# Settings for this project. Every key is optional, and API keys belong in the environment.

# Who works when a job names nobody: claude, codex, gemini, opencode or agent. auto takes the first that is ready.
# executor: auto

# Defaults for workflow inputs. The harness runs \`test\` itself before it accepts a change.
${test === undefined ? "# inputs:\n#   test: make test" : `inputs:\n  test: ${test}`}

# Checks run in a copy of the project, confined. Name here what else they need.
# sandbox:
#   write: [~/.config/my-tool]
#   env: [OPENAI_API_KEY]
`;

const STARTER = `workflow: starter
description: Plan a change, make it, and accept it only if the tests pass.
inputs:
  task: { description: What to change }
  test: { type: command, description: How the tests are run }
phases:
  # With no \`write\` a job is read-only. Every quote in its answer is checked against the files.
  - name: plan
    prompt: |
      Work out how to do this, and quote the code that has to change:
      {{ inputs.task }}

  - name: change
    prompt: |
      Do this: {{ inputs.task }}

      A plan, from someone who has read the code:
      {{ plan.output }}
        # What the worker may change. Narrow it, to src/** say, to keep the rest as it is.
    write: ["**"]
    checks: ["{{ inputs.test }}"]
    evidence: { changes: some }
`;

/** Its path is relative to the workspace. One that was there is not `created`. */
interface InitialFile {
  path: string;
  created: boolean;
}

function create(root: string, stem: string, text: string): InitialFile {
  const path = `${stem}.yaml`;
  try {
    // A new .yaml would hide a .yml of the same name.
    const existing = [path, `${stem}.yml`].find((each) =>
      lstatSync(join(root, each), { throwIfNoEntry: false }),
    );
    if (existing) return { path: existing, created: false };
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { flag: "wx" });
    return { path, created: true };
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${(error as Error).message}`);
  }
}

/** Overwrites nothing. */
export async function initialise(root: string): Promise<InitialFile[]> {
  const test = await projectCommand("test", root);
  return [
    create(root, ".harness-kit/config", configuration(test)),
    create(root, ".harness-kit/workflows/starter", STARTER),
  ];
}
