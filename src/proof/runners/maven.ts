// Maven, through the reports of its Surefire and Failsafe plugins.
import { buildToolRunner, withOptions } from "./reports/build-tool.ts";

export const maven = buildToolRunner({
  program: "mvn",
  buildFile: "pom.xml",
  // A build within `target` is one that a test started.
  reports: ["**/{surefire,failsafe}-reports/TEST-*.xml", "!**/target/**/target/**"],
  // `maven.test.failure.ignore` would reach more modules, but it also lets a test JVM that crashed pass.
  variables: (env) => ({
    MAVEN_ARGS: withOptions(env.MAVEN_ARGS, "--fail-at-end"),
    MAVEN_OPTS: withOptions(env.MAVEN_OPTS, "-Dmaven.build.cache.enabled=false"),
  }),
  otherFailure:
    /(?<=^\[ERROR\] )(Failed to execute goal (?!.*There are test failures)|.*The forked VM terminated).*(\n.+){0,10}/m,
});
