// What Maven and Gradle share: each writes JUnit XML in a known folder of every module.
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import type { Variables } from "../../../process/environment.ts";
import { printable } from "../../../text/text.ts";
import type { Runner, RunSite } from "../runner.ts";
import { linkStandIns } from "../stand-ins.ts";
import { sourceFinder } from "./test-sources.ts";
import { filesMatching, noteFiles, readEach } from "./written-files.ts";

export interface BuildTool {
  program: string;
  /** A glob for the name of the file that describes a build. */
  buildFile: string;
  reports: readonly string[];
  variables: (env: Variables) => Variables;
  /** Finds a failed step that is no test, such as a compilation, in what the tool printed. No report has those. */
  otherFailure: RegExp;
}

export function buildToolRunner({ program, buildFile, reports, variables, otherFailure }: BuildTool): Runner {
  const isWritten = new WeakMap<RunSite, (file: string) => boolean>();
  return {
    variables(site) {
      // Other projects are spared a search of all their folders.
      if (filesMatching(site, [`{,*/,*/*/}${buildFile}`]).length === 0) return {};
      isWritten.set(site, noteFiles(site, reports));
      linkStandIns(site, "build-tool-stand-in", [program]);
      return variables(site.env);
    },

    async read(site, into, output) {
      const isNew = isWritten.get(site);
      if (!isNew) return;
      // Reports that the user has named are not read twice.
      const named = new Set(filesMatching(site, site.report));
      const files = filesMatching(site, reports).filter((file) => isNew(file) && !named.has(file));
      if (files.length > 0 || existsSync(join(site.folder, `${program}.started`))) into.started(program);
      const sourceOf = sourceFinder(site.root);
      await readEach(site, files, async (file) => {
        const { readJunit } = await import("./junit.ts");
        await readJunit(createReadStream(file, "utf8"), into, (name) => sourceOf(name, file));
      });
      // Where no test ran the exit code tells. Here a test that fails in another module would account for that.
      const message = files.length > 0 && otherFailure.exec(printable(output))?.[0];
      if (message) into.failure({ file: "", message });
    },
  };
}

export const withOptions = (given: string | undefined, options: string): string =>
  given ? `${given} ${options}` : options;
