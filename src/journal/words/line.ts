import { printable } from "../../text/text.ts";

/** `text` and `detail` are safe to print. A `quiet` line is for --verbose. */
export interface Line {
  tone: "heading" | "good" | "bad" | "warning" | "plain" | "quiet";
  text: string;
  detail?: string | undefined;
}

export const line = (tone: Line["tone"], text: string, detail?: string): Line => ({
  tone,
  text: printable(text),
  detail: detail ? printable(detail).trimEnd() : undefined,
});
