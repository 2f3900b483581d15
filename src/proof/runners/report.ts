// Any runner, through the JUnit XML or TAP files that the `report` setting names.
import { createReadStream } from "node:fs";
import { relative } from "node:path";
import { sourceFinder } from "./reports/test-sources.ts";
import { filesMatching, noteFiles, readEach, ReportFault } from "./reports/written-files.ts";
import { type Runner, type RunSite, UnreadableReport } from "./runner.ts";

const isWritten = new WeakMap<RunSite, (file: string) => boolean>();

export const report: Runner = {
  variables(site) {
    if (site.report.length > 0) isWritten.set(site, noteFiles(site, site.report));
    return {};
  },

  async read(site, into) {
    if (site.report.length === 0) return;
    const sourceOf = sourceFinder(site.root);
    await readEach(site, reportsOf(site), async (file) => {
      const read = (await isXml(file))
        ? (await import("./reports/junit.ts")).readJunit
        : (await import("./reports/tap.ts")).readTap;
      await read(createReadStream(file, "utf8"), into, (name) => sourceOf(name, file));
      into.started("report");
    });
  },
};

function reportsOf(site: RunSite): string[] {
  const exceptions = site.report.filter((glob) => glob.startsWith("!"));
  const files = site.report.flatMap((glob) => {
    if (exceptions.includes(glob)) return [];
    const matches = filesMatching(site, [glob, ...exceptions]);
    if (matches.length === 0) {
      throw new UnreadableReport(`The report ${glob} is missing: the run wrote no such file.`);
    }
    return matches;
  });
  if (files.length === 0) throw new UnreadableReport("The report is missing: `report` has only exceptions.");
  const stale = files.find((file) => !isWritten.get(site)?.(file));
  if (stale) {
    throw new UnreadableReport(
      `The report ${relative(site.root, stale)} is stale: this run did not write it.`,
    );
  }
  return [...new Set(files)];
}

async function isXml(file: string): Promise<boolean> {
  for await (const part of createReadStream(file, "utf8")) {
    const text = (part as string).trimStart();
    if (text) return text.startsWith("<");
  }
  throw new ReportFault("is empty.");
}
