// The client is a model, so it gets no power that the person who started the server did not grant.
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { Overrides } from "../../journal/events/run-events.ts";
import type { Config } from "../../runtime/config/config.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Budget } from "../../workflow/model.ts";

/** What the person set on the command line. */
export interface Terms {
  root: string;
  overrides: Overrides;
  /** For each run. */
  budget: Budget | undefined;
  /** Command prefixes. */
  allow: string[];
}

const testCommand = ({ inputs: { test } }: Config): string[] => (typeof test === "string" ? [test] : []);

export function describeChecks({ allow }: Terms, config: Config): string {
  const ways = [
    ...testCommand(config).map((command) => `exactly \`${command}\``),
    ...allow.map((prefix) => (prefix === "*" ? "any command" : `what begins with \`${prefix}\``)),
  ];
  return `Allowed: ${ways.join("; ") || "none"}. The user can allow more with \`harness-agent mcp --allow PREFIX\`.`;
}

/** Choosing a check is running a command, perhaps with no sandbox. */
export function vetChecks(checks: readonly string[], terms: Terms, config: Config): void {
  for (const check of checks) {
    const reason = testCommand(config).includes(check) ? undefined : whyNotAllowed(check, terms.allow, "sh");
    if (reason !== undefined) {
      throw new UsageError(`A check is refused: ${reason}. ${describeChecks(terms, config)}`);
    }
  }
}
