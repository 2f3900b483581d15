import { howToGet, missingPrograms } from "./optional-programs.js";

/** Ends a run by naming each missing program, the files whose tests it cost, and how to get it. */
export const skippedReporter = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    for (const name of missingPrograms()) {
      const tests = skipped.filter(({ tags }) => tags.includes(name));
      if (tests.length === 0) continue;
      console.log(`Skipped ${tests.length} without ${name}. To get it: ${howToGet(name)}`);
      const files = new Set(tests.map(({ module }) => module.relativeModuleId));
      for (const file of [...files].toSorted((a, b) => a.localeCompare(b))) console.log(`  ${file}`);
    }
  },
};
