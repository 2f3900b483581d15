/** The YAML at the head of a Markdown file, with its opening `---` so that its lines keep their numbers. */
export function frontMatterOf(markdown: string): { yaml: string; end: number } | undefined {
  const match = /^(\s*---[ \t]*\n(?:[^]*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(markdown);
  const [whole = "", yaml = ""] = match ?? [];
  // Two horizontal rules around a list are no front matter.
  const firstLine = yaml.split("\n").find((line) => !/^\s*(?:---\s*|#.*)?$/.test(line)) ?? "none:";
  return match && /^\s*["']?[\w-]+["']?\s*:/.test(firstLine) ? { yaml, end: whole.length } : undefined;
}
