// How figures read, wherever they are shown.
import { quoted } from "./quote.ts";

/** `toLocaleString` would load the locale data, which takes a tenth of harness-verify's whole time. */
const withCommas = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (n: number, noun: string): string => `${withCommas(n)} ${noun}${n === 1 ? "" : "s"}`;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const parts =
    seconds < 3600
      ? [`${Math.floor(seconds / 60)}m`, `${seconds % 60}s`]
      : [`${Math.floor(seconds / 3600)}h`, `${Math.floor(seconds / 60) % 60}m`];
  return parts.filter((part) => !part.startsWith("0")).join(" ");
}

export const formatUsd = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

/** The first few of a list that may be long. */
export function formatList(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

const quoteWord = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoted(word));

/** A command as it would be typed into a shell. */
export const formatCommand = (command: string | readonly string[]): string =>
  typeof command === "string" ? command.trim() : command.map(quoteWord).join(" ");

/** The start and the end of a long text, which is where a program says what went wrong. */
export function excerpt(text: string, most: number, whereIsTheRest = ""): string {
  if (text.length <= most) return text;
  const head = Math.floor(most / 3);
  const gap = `[… ${count(text.length - most, "character")} left out${whereIsTheRest} …]`;
  // A cut between the halves of a surrogate pair leaves text that providers reject as invalid JSON.
  return `${text.slice(0, head)}\n${gap}\n${text.slice(head - most)}`.toWellFormed();
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
