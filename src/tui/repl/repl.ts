import type { Ledger } from "../../journal/folds/ledger.ts";
import type { RunSummary } from "../../journal/folds/summary.ts";
import type { ConversationOptions } from "../../runtime/chat/conversation.ts";
import { ReplState } from "../../runtime/chat/repl-state.ts";
import type { Host } from "../../runtime/plan/host.ts";
import type { Readiness } from "../../runtime/plan/readiness.ts";
import { UsageError } from "../../text/usage-error.ts";
import { askingApproval, askingPerson } from "../dialog/person.ts";
import { briefDiff } from "../diff.ts";
import { Activity } from "../live/activity.ts";
import { indent } from "../plain.ts";
import { Printer } from "./printer.ts";
import { Status } from "./status.ts";
import type { Surface } from "./surface.ts";
import { Transcript } from "./transcript.ts";
import { verdictOf } from "./verdict.ts";

export type Result = RunSummary["status"] | "misused";

const REPLAYED_TURNS = 10;

/** The state of a REPL, which its commands act on. */
export class Repl {
  readonly surface: Surface;
  readonly printer: Printer;
  readonly state: ReplState;
  readonly transcript: Transcript;
  readonly status: Status;
  /** The phases of the turn or the run that is under way. */
  readonly activity: Activity;
  leaving = false;
  #looks = 0;

  private constructor(
    parts: Pick<Repl, "surface" | "printer" | "state" | "transcript" | "status" | "activity">,
  ) {
    this.surface = parts.surface;
    this.printer = parts.printer;
    this.state = parts.state;
    this.transcript = parts.transcript;
    this.status = parts.status;
    this.activity = parts.activity;
  }

  static async open(options: ConversationOptions, surface: Surface): Promise<Repl> {
    const { paint, ask } = surface;
    const printer = new Printer(surface);
    const transcript = new Transcript(surface, printer);
    const [status, activity] = [new Status(), new Activity()];

    const state = await ReplState.open(options, {
      onEvent(event, ledger) {
        for (const fold of [transcript, status, activity]) fold.add(event, ledger);
        surface.refresh();
      },
      onText(key, delta) {
        transcript.stream(key, delta);
        activity.hear(key);
        surface.refresh();
      },
      approve: ask && askingApproval(ask, paint),
      person: ask && askingPerson(ask, () => activity.ledger?.start.run ?? "", paint),
    });
    return new Repl({ surface, printer, state, transcript, status, activity });
  }

  /** Finds out who would answer. Returns how to get going if nobody would. */
  async lookForExecutor(): Promise<string | undefined> {
    const look = ++this.#looks;
    const found = await this.state.readiness();
    // A CLI can take so long to answer that the person has chosen another meanwhile.
    if (look !== this.#looks) return undefined;
    this.status.next = found.find((each) => !("problem" in each));
    this.status.looked = true;
    this.surface.refresh();
    return this.status.next ? undefined : gettingStarted(found);
  }

  /** Without `text`, the last message is asked again. */
  async converse(text: string | undefined, signal: AbortSignal): Promise<Result> {
    const advice = this.status.next ? undefined : await this.lookForExecutor();
    if (advice) throw new UsageError(advice);
    const { turn, diff, conversation } = await this.state.send(text, signal);
    if (diff !== "") this.printer.note(`${indent(briefDiff(diff, this.surface.paint), "  ")}\n\n`);
    this.printer.lines(verdictOf(turn, conversation.ledger));
    if (turn.status === "interrupted" || turn.status === "paused") {
      this.printer.say(`/retry goes on with it${diff === "" ? "" : ", and /undo takes its changes back"}.`);
    }
    return turn.status === "skipped" ? "accepted" : turn.status;
  }

  /** Shows the end of a conversation that has been taken up again. */
  replay(): void {
    const { conversation } = this.state;
    this.status.forget();
    if (!conversation) return;
    const { journal, ledger } = conversation;
    const first = journal.events.filter(({ type }) => type === "message.received").at(-REPLAYED_TURNS);
    for (const event of journal.events) {
      this.status.add(event, ledger);
      if (event.seq >= (first?.seq ?? 0)) this.transcript.replay(event, ledger);
    }
  }

  /** What a run that is started from here needs, and the ledger that it reported. */
  runHost(signal: AbortSignal): { host: Host; ledger: () => Ledger | undefined } {
    const { ask, paint } = this.surface;
    const progress = this.surface.progress();
    let seen: Ledger | undefined;
    const host: Host = {
      signal,
      onEvent: (event, ledger) => {
        if (!seen) this.surface.print("\n");
        seen = ledger;
        this.activity.add(event, ledger);
        progress(event, ledger);
      },
      onText: (key) => this.activity.hear(key),
      person: ask && askingPerson(ask, () => seen?.start.run ?? "", paint),
    };
    return { host, ledger: () => seen };
  }

  async close(): Promise<void> {
    const { conversation } = this.state;
    await this.state.close();
    if (conversation) this.surface.print(`\nGo on with: harness-agent --session ${conversation.id}\n`);
  }
}

function gettingStarted(unready: readonly Readiness[]): string {
  return [
    `Nobody can answer yet.${unready.length > 1 ? " Any one of these will do:" : ""}`,
    ...unready.flatMap((each) => ("problem" in each ? `  ${each.name}: ${each.problem}` : [])),
    "Commands work meanwhile: see /help. `harness-agent demo` needs no key.",
  ].join("\n");
}
