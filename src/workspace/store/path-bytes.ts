import { isUtf8 } from "node:buffer";

// A file's name need not be UTF-8. Each stray byte becomes a lone surrogate, which no valid name can hold,
// so every name survives the trip through a string and through JSON.
const STRAY_BYTE_BASE = 0xdc00;

export function toText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, "latin1");
    if (isUtf8(part)) return part.toString();
    return String.fromCharCode(...Array.from(part, (byte) => STRAY_BYTE_BASE + byte));
  });
}

export function toBytes(text: string): Buffer {
  const parts = text.split(/([\udc80-\udcff])/u);
  if (parts.length === 1) return Buffer.from(text);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - STRAY_BYTE_BASE) : Buffer.from(part))),
  );
}

/** The records of git's `-z` output. */
export const splitRecords = (output: Buffer): string[] => toText(output).split("\0").slice(0, -1);

/** Input for git's `-z --stdin`. */
export const joinRecords = (records: readonly string[]): Buffer =>
  toBytes(records.map((record) => `${record}\0`).join(""));
