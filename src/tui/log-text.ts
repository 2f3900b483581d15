// The text of `logs`: the run's lines, each with its local time.
import type { JournalEvent } from "../journal/events/events.ts";
import { Ledger } from "../journal/folds/ledger.ts";
import { errorLines, logLines } from "../journal/words/log.ts";
import type { Paint } from "./paint.ts";
import { formatLine, indent, labeller } from "./plain.ts";

/** The Swedish locale writes local time in ISO order. */
const localTime = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });

/** Returns a function that takes each event of one journal in order, and gives its text, if it has any. */
export function logWriter(
  { errors, verbose }: { errors?: boolean | undefined; verbose?: boolean | undefined },
  paint: Paint,
): (event: JournalEvent) => string {
  let ledger: Ledger | undefined;
  let today: string | undefined;
  const labelOf = labeller(paint);

  return (event) => {
    if (ledger) ledger.add(event);
    else ledger = new Ledger([event]);
    const lines = (errors ? errorLines : logLines)(event, ledger).filter(
      ({ tone }) => verbose || tone !== "quiet",
    );
    if (lines.length === 0) return "";

    const [date = "", time = ""] = localTime.format(Date.parse(event.ts) || 0).split(" ");
    const dateLine = date === today ? "" : `${paint("dim", date)}\n`;
    today = date;

    const key = "key" in event ? event.key : undefined;
    const texts = lines.map((line) => {
      const label = labelOf(line, key);
      const margin = " ".repeat(time.length + 1);
      return `${paint("dim", time)} ${indent(formatLine(line, paint, label), margin).slice(margin.length)}`;
    });
    return dateLine + texts.join("");
  };
}
