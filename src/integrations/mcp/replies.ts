// What the client's model reads.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { briefProof } from "../../journal/words/proof-words.ts";
import { describeTrust } from "../../journal/words/trust-words.ts";
import type { RunStatus } from "../../runtime/records/status.ts";
import { excerpt } from "../../text/format.ts";

const LONGEST_OUTPUT = 20_000;
const MOST_PHASES = 50;

export const document = (value: object, isError = false): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(value) }],
  structuredContent: { ...value },
  isError,
});

function nextStep({ run, status, reason }: RunStatus): string | undefined {
  if (status !== "paused" && status !== "interrupted") return undefined;
  const resume = `harness-agent resume ${run}`;
  return reason === "approval" || reason === "question"
    ? `Only a person may answer this. Ask the user to run \`${resume}\` in a terminal, and do not run it yourself. Then call run_status.`
    : `The user can go on with \`${resume}\`.`;
}

/** The `--json` document, cut to fit a context window, and without the words of a job that was not accepted. */
export function runDocument(result: RunStatus): object {
  const shown = result.phases.slice(-MOST_PHASES);
  const last = shown.findLast(({ output }) => output !== "");
  const phases = shown.map((whole) => {
    // The run's own account has each open point once.
    const phase = {
      ...whole,
      trust: { ...whole.trust, open: [] },
      proof: whole.proof && briefProof(whole.proof),
    };
    if (phase.kind === "job" && phase.status !== "accepted") {
      return { ...phase, output: "", data: null, facts: [] };
    }
    return { ...phase, output: excerpt(phase.output, whole === last ? LONGEST_OUTPUT : LONGEST_OUTPUT / 20) };
  });
  return {
    ...result,
    checked: describeTrust(result.trust) || undefined,
    phases,
    earlierPhases: result.phases.length - shown.length || undefined,
    next: nextStep(result),
  };
}
