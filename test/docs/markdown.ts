export const code = (text) => `\`${text}\``;

export const codeList = (names) => names.map(code).join(", ");

const row = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

export const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");

/** Blocks of Markdown with blank lines between them. Empty ones are left out. */
export const blocks = (...parts) => parts.flat(Infinity).filter(Boolean).join("\n\n");
