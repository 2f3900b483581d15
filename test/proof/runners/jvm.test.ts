// Maven and Gradle, offline, with the plugins and the JUnit that Debian packages.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { changedProject } from "../change.ts";
import { findingsByTest } from "./findings.ts";

const REPOSITORY = "/usr/share/maven-repo";
/** Short runs start sooner without the optimising compiler. */
const env = { JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };

const code = (body) =>
  `package shop;\npublic class Calc { static int add(int a, int b) { return ${body}; } }\n`;
const TESTS = `package shop;
import org.junit.*;
public class CalcTest {
  @Test public void adds() { Assert.assertEquals(3, Calc.add(1, 2)); }
  @Test public void doubles() { Assert.assertEquals(4, Calc.add(2, 2)); }
  @Ignore @Test public void later() {}
}
`;
const codeOf = (module) => `${module}/src/main/java/shop/Calc.java`;
const testsOf = (module) => `${module}/src/test/java/shop/CalcTest.java`;
const MODULES = ["a", "b", "c"];
const SOURCES = Object.fromEntries(
  MODULES.flatMap((module) => [
    [codeOf(module), code("a + b")],
    [testsOf(module), TESTS],
  ]),
);
/** The first module fails a test, the second does not compile, and the third must still be run. */
const CHANGE = { [codeOf("a")]: code("a * b"), [codeOf("b")]: code("a + c"), [codeOf("c")]: code("a * b") };

function expectEachModule(proof) {
  const broken = { code: "BROKEN", message: expect.stringContaining("expected:<3> but was:<2>") };
  const found = findingsByTest(proof);
  for (const module of ["a", "c"]) {
    expect(found[`${testsOf(module)} > shop.CalcTest > adds`]).toMatchObject(broken);
  }
  expect(proof.findings.map(({ message }) => message).join()).toMatch(/project b|:b:compileJava/);
  expect(proof.codes).toEqual(["BROKEN", "BROKEN", "BROKEN"]);
  expect(proof.tests).toEqual({ passed: 2, failed: 3, skipped: 2, perTest: true });
}

test(
  "reads every module of a Maven build",
  { tags: ["mvn", "maven-plugins"], timeout: 240_000 },
  async () => {
    const plugin = (name) => {
      const versions = readdirSync(`${REPOSITORY}/org/apache/maven/plugins/maven-${name}-plugin`);
      const newest = versions.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
      return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${newest}</version></plugin>`;
    };
    const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
    const parent = "<groupId>shop</groupId><artifactId>all</artifactId><version>1</version>";
    const project = changedProject({
      ...SOURCES,
      ...Object.fromEntries(
        MODULES.map((name) => [
          `${name}/pom.xml`,
          pom(`<parent>${parent}</parent><artifactId>${name}</artifactId>`),
        ]),
      ),
      ".gitignore": "target\n",
      ".mvn/maven.config": `--offline\n-Dmaven.repo.local=${REPOSITORY}\n-DforkCount=0\n`,
      "pom.xml": pom(`${parent}<packaging>pom</packaging>
      <modules>${MODULES.map((name) => `<module>${name}</module>`).join("")}</modules>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
      <build><plugins>${["resources", "compiler", "surefire"].map(plugin).join("")}</plugins></build>`),
    });
    const proof = await project.proveOnly(CHANGE, [], { env });
    expect(proof.command).toBe("mvn -B test");
    expectEachModule(proof);
  },
);

test("reads every module of a Gradle build", { tags: ["gradle", "bwrap"], timeout: 240_000 }, async () => {
  const project = changedProject({
    ...SOURCES,
    ".gitignore": "build\n.gradle\n",
    "gradle.properties": "org.gradle.caching=true\norg.gradle.daemon=true\n",
    "settings.gradle": "include 'a', 'b', 'c'\n",
    "build.gradle": `subprojects {
      apply plugin: 'java'
      dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
    }`,
  });
  // Java takes the home folder from the system, and not from HOME. Only parts of this one can be written.
  const home = { GRADLE_USER_HOME: `${project.env.HOME}/.gradle` };
  project.write({ "../home/.gradle/gradle.properties": "" });
  expectEachModule(
    await project.proveOnly(CHANGE, ["--test", "gradle --offline test"], { env: { ...env, ...home } }),
  );
});
