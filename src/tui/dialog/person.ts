// What a run asks of a person, put as questions.
import pLimit from "p-limit";
import { describeQuote } from "../../journal/words/claim-words.ts";
import type { Host } from "../../runtime/plan/host.ts";
import { excerpt, formatCommand } from "../../text/format.ts";
import { printable, revealed } from "../../text/text.ts";
import type { PauseRequest, Person } from "../../workflow/live/person.ts";
import { colourDiff } from "../diff.ts";
import type { Paint } from "../paint.ts";
import { indent } from "../plain.ts";
import type { Ask } from "./dialogs.ts";

const MOST_DIFF_LINES = 200;

/** What a person should see before approving: the answer, the change, and what was verified. */
export function describeApproval(
  { key, text, diff, facts }: PauseRequest,
  run: string,
  paint: Paint,
): string {
  const lines = diff.trimEnd().split("\n");
  const rest = formatCommand(["harness-agent", "diff", run, key]);
  const more = lines.length > MOST_DIFF_LINES ? `\n… for the rest: ${rest}` : "";
  const parts = [
    printable(excerpt(text, 20_000)).trim(),
    colourDiff(lines.slice(0, MOST_DIFF_LINES).join("\n") + more, paint),
    facts.map((fact) => `${paint("green", "✓")} ${describeQuote(fact)}`).join("\n"),
  ];
  return `\n${parts.filter(Boolean).join("\n\n")}\n`;
}

export function askingPerson(ask: Ask, runId: () => string, paint: Paint): Person {
  const decide: Person = async (request, signal) => {
    if (request.reason === "question") {
      const context = `\n${printable(request.text).trim()}\n`;
      const dismissal = "leaves it for later";
      const text = await ask({ title: `Your answer to ${request.key}`, context, dismissal }, signal);
      return text ? { decision: "answer", text } : undefined;
    }

    const choices = [
      { value: "approve", key: "y", text: "Approve" },
      { value: "reject", key: "n", text: "Send it back with a comment" },
      { value: "later", key: "l", text: "Decide later" },
    ] as const;
    const title = `Approve ${request.key}?`;
    for (let context = describeApproval(request, runId(), paint); ; context = "") {
      const choice = await ask({ title, context, choices }, signal);
      if (choice !== "reject") return choice === "approve" ? { decision: choice, text: "" } : undefined;
      const text = await ask({ title: "What should change?", dismissal: "goes back" }, signal);
      if (text !== undefined) return { decision: "reject", text: text || "No reason was given." };
    }
  };
  // Another job's approval must not come between a refusal and its comment.
  const inTurn = pLimit(1);
  return (request, signal) => inTurn(decide, request, signal);
}

/** The command is shown whole, with whatever is invisible in it spelled out. */
export function askingApproval(ask: Ask, paint: Paint): NonNullable<Host["approve"]> {
  const choices = [
    { value: "once", key: "y", text: "Yes, once" },
    { value: "always", key: "a", text: "Always", note: "this exact command, in this conversation" },
    { value: "no", key: "n", text: "No" },
  ] as const;
  return async (command, { signal }) => {
    const context = `${paint("yellow", indent(`$ ${command.split("\n").map(revealed).join("\n")}`, "    "))}\n`;
    return (await ask({ title: "Run this command?", context, choices }, signal)) ?? "no";
  };
}
