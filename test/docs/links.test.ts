import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../support/project.ts";
import { PAGES, tokensOf } from "./manual.ts";

/** The anchor that GitHub gives a heading. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

const linksOf = (page) =>
  tokensOf(page, "link", "image")
    .filter(({ href }) => !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split("#");
      return { page, href, target: path ? join(dirname(page), path) : page, anchor };
    });

const resolves = ({ target, anchor }) =>
  existsSync(join(packageRoot, target)) &&
  (!anchor || tokensOf(target, "heading").map(anchorOf).includes(anchor));

test("every relative link leads to a file, and every anchor to a heading", () => {
  const links = [...PAGES, "CHANGELOG.md"].flatMap(linksOf);
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(links.filter((link) => !resolves(link)).map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test("the README links to every page", () => {
  const linked = linksOf("README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(["README.md"]);
});
