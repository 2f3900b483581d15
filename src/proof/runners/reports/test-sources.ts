// Finds the test file that a report means by a path or by the name of a class.
import { basename, posix, relative } from "node:path";
import fastGlob from "fast-glob";
import { testSideMatcher } from "../../sides/test-files.ts";

/** `report` is the report's own path. Empty if there is no such file. */
export type FindSource = (name: string, report: string) => string;

const NOT_SOURCES = [
  "**/node_modules/**",
  "**/site-packages/**",
  "**/*.{class,pyc,xml,txt,html,json,tap,snap}",
];
const withoutExtension = (path: string): string => path.replace(/\.\w+$/, "");

/** Only files on the test side are found: to take a file of code for a test would move it to that side. */
export function sourceFinder(root: string): FindSource {
  let byStem: Map<string, string[]> | undefined;

  function filesCalled(stem: string): string[] {
    if (!byStem) {
      const isTestSide = testSideMatcher(undefined);
      const options = { cwd: root, ignore: NOT_SOURCES, suppressErrors: true, followSymbolicLinks: false };
      const files = fastGlob.sync("**/*.*", options).toSorted();
      const tests = files.filter((file) => isTestSide(file) || /(^|\/)src\/(it|\w+Test)\//.test(file));
      byStem = new Map();
      for (const file of tests) {
        const own = withoutExtension(basename(file));
        if (!byStem.has(own)) byStem.set(own, []);
        byStem.get(own)?.push(file);
      }
    }
    return byStem.get(stem) ?? [];
  }

  return (name, report) => {
    const path = name.startsWith("/") ? relative(root, name) : posix.normalize(name);
    const named = endingWith(filesCalled(withoutExtension(basename(path))), path);
    if (named.length > 0) return nearest(named, relative(root, report));

    // A class may be nested in another, or lie in a module: `a.b.Outer$Inner`, `tests.test_cart.Totals`.
    const parts = name.replace(/\$.*/, "").split(/[.\\]/);
    for (const end of [parts.length, parts.length - 1, parts.length - 2].filter((it) => it > 0)) {
      const namesakes = filesCalled(parts[end - 1] ?? "");
      const exact = endingWith(namesakes, parts.slice(0, end).join("/"), withoutExtension);
      // The folders of these languages need not follow their packages.
      const found = exact.length > 0 ? exact : namesakes.filter((file) => /\.(kt|scala|cs|php)$/.test(file));
      if (found.length > 0) return nearest(found, relative(root, report));
    }
    return "";
  };
}

const endingWith = (files: string[], ending: string, form = (file: string) => file): string[] =>
  files.filter((file) => `/${form(file)}`.endsWith(`/${ending}`));

/** Two modules may have a class of the same name, and each has its own reports. */
function nearest(files: readonly string[], report: string): string {
  const folders = report.split("/");
  const shared = (file: string): number => file.split("/").findIndex((part, at) => part !== folders[at]);
  return files.toSorted((a, b) => shared(b) - shared(a) || a.length - b.length)[0] ?? "";
}
