// Gradle, through the XML that each test task writes.
import { buildToolRunner, withOptions } from "./reports/build-tool.ts";

export const gradle = buildToolRunner({
  program: "gradle",
  buildFile: "{build,settings}.gradle{,.kts}",
  // A build within `build/tmp` is one that a test started.
  reports: ["**/test-results/**/TEST-*.xml", "!**/build/tmp/**"],
  // A daemon outlives its run and its sandbox, and a cache would answer for tests that did not run.
  variables: (env) => ({
    GRADLE_OPTS: withOptions(
      env.GRADLE_OPTS,
      "-Dorg.gradle.daemon=false -Dorg.gradle.caching=false -Dorg.gradle.continue=true",
    ),
  }),
  otherFailure: /(?<=^\* What went wrong:\n).+\n(?!> There were failing tests)(.+\n){0,10}/m,
});
