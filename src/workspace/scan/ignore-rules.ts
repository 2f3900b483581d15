// A scan is given all the ignore files as one list of patterns. That list can be saved, so a later scan can
// go by the rules of an earlier moment, whatever has happened to the files since.

/** Caches of the usual tools. The last three ignore themselves, but only by a file that a job would add. */
export const NEVER_WATCHED = [
  "node_modules",
  ".venv",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
];

/** A pattern cannot hold a line break, so `?` stands in for one. */
const escape = (path: string): string => path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?");

/** The patterns of an ignore file in `folder` (empty, or ending in a slash), as they read from the top. */
export function anchorPatterns(folder: string, text: string): string[] {
  // Git ends a line at a NUL, so to it a file saved as UTF-16 holds next to nothing.
  const lines = `${text.replace(/^\ufeff/, "")}\n`.split(/\r?\n/).map((line) => line.split("\0")[0] ?? "");
  const patterns = lines.filter((line) => !/^(#|!?\/* *$)/.test(line));
  if (folder === "") return patterns;
  return patterns.map((line) => {
    const sign = line.startsWith("!") ? "!" : "";
    const pattern = line.slice(sign.length);
    const isAnchored = pattern.replace(/\/? *$/, "").includes("/");
    return `${sign}/${escape(folder)}${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
  });
}

/** Cancels the earlier patterns for what lies in `folder`: a nested repository has rules of its own. */
export const startAfresh = (folder: string): string => `!/${escape(folder)}**`;

/** The patterns that outrank the user's. `unwatched` are paths in the workspace, which lies at `prefix`. */
export function closingPatterns(prefix: string, unwatched: readonly string[]): string[] {
  return [
    `!/${escape(prefix)}.harness-kit`,
    startAfresh(`${prefix}.harness-kit/`),
    // Finder writes one wherever the user looks.
    `/${escape(prefix)}.harness-kit/**/.DS_Store`,
    ...NEVER_WATCHED.map((name) => `/${escape(prefix)}**/${name}`),
    ...unwatched.map((path) => `/${escape(prefix + path)}`),
  ];
}
