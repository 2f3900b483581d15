import { describeQuote } from "../../journal/words/claim-words.ts";
import { printable, shortened } from "../../text/text.ts";
import type { PauseRequest, Person } from "../../workflow/live/person.ts";
import type { Context } from "./api.ts";

/** The first is what a stray Enter chooses. */
const CHOICES = { later: "Decide later", approve: "Approve", reject: "Send it back" };

function firstLines(text: string, most: number): string {
  const lines = printable(text).trimEnd().split("\n");
  const more = lines.length > most ? [`… and ${lines.length - most} more lines`] : [];
  return [...lines.slice(0, most).map((line) => shortened(line, 200)), ...more].join("\n");
}

function describe({ key, text, facts, diff }: PauseRequest, run: string): string {
  return [
    `${printable(key)} is waiting for your approval.`,
    firstLines(text, 8),
    firstLines(facts.map((fact) => `✓ ${describeQuote(fact)}`).join("\n"), 5),
    diff && `${firstLines(diff, 14)}\n\nAll of the change: harness-agent diff ${run}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Asks through PI's dialogs, which no tool of the model's can answer. */
export function piPerson({ ui }: Context, runId: () => string): Person {
  return async (request, signal) => {
    if (request.reason === "question") {
      const text = await ui.input(printable(request.text), "", { signal });
      return text === undefined ? undefined : { decision: "answer", text };
    }
    const choice = await ui.select(describe(request, runId()), Object.values(CHOICES), { signal });
    if (choice === CHOICES.approve) return { decision: "approve", text: "" };
    const text =
      choice === CHOICES.reject ? await ui.input("What should change?", "", { signal }) : undefined;
    return text === undefined ? undefined : { decision: "reject", text };
  };
}
