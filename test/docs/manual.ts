// The manual's pages, parsed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { packageRoot } from "../support/project.ts";

export const PAGES = [
  "README.md",
  ...readdirSync(join(packageRoot, "docs"), { recursive: true })
    .filter((path) => path.endsWith(".md"))
    .map((path) => join("docs", path)),
];

/** Every token of these types on a page, nested ones included. */
export function tokensOf(page, ...types) {
  const found = [];
  void marked.walkTokens(marked.lexer(readFileSync(join(packageRoot, page), "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** The text of each code block in a language. */
export const listingsOf = (page, language) =>
  tokensOf(page, "code")
    .filter(({ lang }) => lang === language)
    .map(({ text }) => text);

/** The commands of a shell listing, without its comments. */
export const commandsIn = (listing) =>
  listing
    .split("\n")
    .map((line) => line.replace(/(^|\s+)# .*/, ""))
    .filter(Boolean);
