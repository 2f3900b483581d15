import { stripVTControlCharacters } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Bytes as text: UTF-8, unless a byte-order mark says UTF-16. The mark itself is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Unicode's composed form. Ordering a run of marks takes quadratic time, so one past any real text is cut up. */
export function composed(text: string): string {
  return text
    .split(/(\p{M}{100})/u)
    .map((piece) => piece.normalize())
    .join("");
}

/** Text that is safe to write to a terminal: no escape sequence, and no control code but tab and newline. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** One line with whatever cannot be seen spelled out, for when that may be the very difference. */
export function revealed(line: string): string {
  return line.replace(/(?! )[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}]/gu, (character) => {
    if (character === "\t") return "→";
    return `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Anybody's words as one printable line of bounded length. */
export function oneLine(text: string, length = 100): string {
  const line = printable(text.slice(0, length * 10)).replace(/\s+/g, " ");
  return shortened(line.trim(), length).toWellFormed();
}

/** Turns offsets into line numbers. Offsets given in rising order cost one pass over the text in all. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");
  return (offset) => {
    while (offset < lineStart) {
      line -= 1;
      lineEnd = lineStart - 1;
      lineStart = lineEnd === 0 ? 0 : text.lastIndexOf("\n", lineEnd - 1) + 1;
    }
    while (lineEnd !== -1 && lineEnd < offset) {
      line += 1;
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf("\n", lineStart);
    }
    return line;
  };
}
