// Files that hold both sides: the contract of each format, and package.json through the binary.
import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { SPLITTERS } from "../../src/proof/sides/splitters.ts";
import { changedProject } from "./change.ts";

const mix = (path, code, tests, command = "") =>
  SPLITTERS.find((it) => it.matches(path)).mix(code, tests, command);

/** Each makes a file from the versions of its two sides. Version 0 has no test parts. */
const FORMATS = {
  "package.json": (c, t) =>
    JSON.stringify(
      {
        version: `code${c}`,
        scripts: {
          build: `make code${c}`,
          ...(t && { test: "npm run build && npm run unit", unit: `mocha tests${t}` }),
        },
        ...(t && { jest: { roots: [`tests${t}`] } }),
        exports: `./code${c}.js`,
      },
      null,
      2,
    ),
  "pyproject.toml": (c, t) =>
    `[project]\nversion = "code${c}"\n${t ? `\n[tool.pytest.ini_options]\naddopts = """\n[x] tests${t}"""\n` : ""}\n[tool.ruff]\nsrc = ["code${c}"]\n`,
  "setup.cfg": (c, t) =>
    `[metadata]\nversion = code${c}\n\n${t ? `[tool:pytest]\naddopts =\n  tests${t}\n\n` : ""}[flake8]\nexclude = code${c}`,
  "Cargo.toml": (c, t) =>
    `[package]\nname = "code${c}"\n${t ? `autotests = false\n\n[lib]\ndoctest = false\n\n[[test]]\nname = "tests${t}"\n` : ""}\n[dependencies]\ncode${c} = "1"\n`,
  "pom.xml": (c, t) =>
    `<project>\n  <version>code${c}</version>${t ? `\n  <properties><test>tests${t}</test></properties>` : ""}\n  <build><plugins>\n    <plugin><artifactId>code${c}</artifactId></plugin>${t ? `\n    <plugin><artifactId>maven-surefire-plugin</artifactId><skip a="tests${t}"/></plugin>` : ""}\n  </plugins></build>\n</project>\n`,
  "build.gradle": (c, t) =>
    `version = 'code${c} {'\n${t ? `test {\n  exclude "**/tests${t}}/*" // }\n}\ntask slow(type: Test) { tests${t} }\n` : ""}subprojects {\n  group = 'code${c}'\n${t ? `  tasks.withType(Test) { include 'tests${t}' }\n` : ""}}\n`,
  "build.gradle.kts": (c, t) =>
    `dependencies {\n  testImplementation("code${c}")\n}\n${t ? `tasks.named<Test>("test") {\n  exclude("tests${t}")\n}\n` : ""}`,
  Makefile: (c, t) =>
    `FLAGS = code${c}\n${t ? `ONLY := tests${t}\n` : ""}\nbuild:\n\tcc $(FLAGS) \\\n code${c}\n${t ? `\n.PHONY: test\ntest: build unit\n\nunit:\n\t./run $(FLAGS) $(ONLY)\n\n\t./run tests${t}\n` : ""}`,
  "src/lib.rs": (c, t) =>
    [
      "#![allow(unused)]",
      t && `#[cfg(test)]\nuse std::{tests${t}, fmt};`,
      `/* /* } */ #[cfg(test)] */ fn a<'a>(x: &'a str) -> char { code${c}("\\"}", r#""}"#, b'{', '\\''); '"' }`,
      `#[cfg(any(test, unix))]\nconst B: S = S { x: code${c} };`,
      `#[cfg(not(test))]\nfn now() { code${c}() }`,
      t && `#[cfg(test)]\nfn now() { tests${t}() }`,
      `pub(crate) mod deep {\n    impl<T: Fn() -> u8> S<T> {\n        fn c() { code${c}() }`,
      t && `        #[cfg(test)]\n        fn d() { tests${t}() }`,
      "    }",
      t && `    /// Why.\n    #[tokio::test(flavor = "x")]\n    async fn tests${t}() {}`,
      "}",
      t && `#[cfg(all(unix, test))]\nmod tests {\n    #[test]\n    fn e() { tests${t}('}') }\n}`,
      "",
    ]
      .filter((line) => line !== 0)
      .join("\n"),
};

test.each(Object.keys(FORMATS))("a mix of %s has the code of one file and the tests of the other", (path) => {
  const version = fc.integer({ min: 0, max: 2 });
  const dress = fc.constantFrom(
    (text) => text,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => `\uFEFF${text}`,
  );
  const marks = (text) => text.match(/(code|tests)\d/g).toSorted();
  const property = fc.property(version, version, version, version, dress, (c1, t1, c2, t2, dressed) => {
    const make = FORMATS[path];
    const [code, tests] = [make(c1, t1), make(c2, t2)];
    const mixed = mix(path, dressed(code), dressed(tests));
    expect(mixed).toBe(dressed(mix(path, code, tests)));
    expect(marks(mixed)).toEqual(marks(make(c1, t2)));
    // JSON and TOML are mixed as data, so a true mix of two may be laid out anew.
    const isExact = t1 === t2 || c1 === c2 || !/\.(json|toml)$/.test(path);
    expect(!isExact || mixed === dressed(make(c1, t2))).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test.each(["package.json", "Cargo.toml", "pyproject.toml", "pom.xml", "build.gradle", "src/lib.rs"])(
  "a %s that cannot be read is not mixed",
  (path) => expect(mix(path, FORMATS[path](1, 1), "<a> { [")).toBeUndefined(),
);

test("both mixes of a Cargo.toml have the crates that their tests use", () => {
  const old = '[dependencies]\nmoved = "1"\n[dev-dependencies]\ngone = "1"\nbumped = "1"\n';
  const now = '[dev-dependencies]\nmoved = "1"\nadded = "1"\nbumped = "2"\n';
  const devOf = (code, tests) => ({
    ...(parse(mix("Cargo.toml", code, tests))["dev-dependencies"] as object),
  });
  expect(devOf(now, old)).toEqual({ moved: "1", added: "1", gone: "1", bumped: "1" });
  expect(devOf(old, now)).toMatchObject({ added: "1", gone: "1", bumped: "2" });
});

test("a Rust helper that the code takes over stays with the code, and a test that loses its mark does not", () => {
  const [old, now] = ["#[cfg(test)]\nfn a() {}\n#[test]\nfn b() {}\n", "pub fn a() {}\nfn b() {}\n"];
  expect(mix("a.rs", now, old)).toBe("pub fn a() {}\n#[test]\nfn b() {}\n");
});

test("package.json's exports go with the code, and its test script with the tests", async () => {
  const manifest = (exports, script) => JSON.stringify({ name: "p", exports, scripts: { test: script } });
  const { proveOnly } = changedProject({
    "package.json": manifest("./a.js", "node check.js"),
    "a.js": "module.exports = 1;",
    "check.js": 'process.exitCode = require("p") === 1 ? 0 : 1;',
  });
  const args = ["--test", "npm test"];
  const moved = { "a.js": null, "package.json": manifest("./b.js", "node check.js") };
  expect(await proveOnly({ ...moved, "b.js": "module.exports = 1;" }, args)).toMatchObject({
    verdict: "holds",
  });
  const narrowed = { ...moved, "package.json": manifest("./b.js", "true"), "b.js": "module.exports = 2;" };
  expect(await proveOnly(narrowed, args)).toMatchObject({
    verdict: "look",
    runs: expect.arrayContaining(["old tests"]),
  });
});
