// oxlint-disable no-control-regex
const TERMINAL_CODES = /\x1b\[[\d;:?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g;
const CONTROL_CODES = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** A program's or a model's text without a terminal's colours and links, or codes that reorder what is shown. */
export const withoutCodes = (text: string): string =>
  text.replace(TERMINAL_CODES, "").replace(CONTROL_CODES, "");

/** A file's name with such codes spelled out, so that two names never look alike. */
export const shownPath = (path: string): string =>
  path.replace(
    /[\p{Cc}\p{Cf}\p{Cs}]/gu,
    (code) => `<U+${code.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
