// `cargo test`, read test by test through the real program.
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changedProject } from "./change.ts";

const manifest = (name, rest = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;

function cargoProject(files) {
  const project = changedProject(
    { ".gitignore": "target\nCargo.lock\n", ...files },
    { name: "it's a project" },
  );
  // rustup's cargo finds its toolchains there, and any other ignores it.
  project.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(userInfo().homedir, ".rustup");
  return project;
}

const found = ({ findings }) =>
  findings.flatMap(({ code, test: id, tests: ids }) => (ids ?? [id]).map((it) => `${code} ${it}`)).toSorted();

describe("cargo test", { tags: ["cargo"], timeout: 240_000 }, () => {
  test(
    "tests in source files are split from their code, and an edit of the same size is built",
    { tags: ["bwrap"] },
    async () => {
      const calc = (operator, mark, added) => `/// \`\`\`
/// assert_eq!(calc::ops::double(2), 4);
/// \`\`\`
pub fn double(n: u8) -> u8 { n ${operator} n }

#[cfg(test)]
mod tests {
    #[test]${mark}
    fn old() { print!("no line end"); assert_eq!(super::double(3), 9); }
    #[test]
    #[should_panic]
    fn overflows() { super::double(200); }
${added}}
`;
      const checks = (value) => `#[test]\nfn one() { assert_eq!(crate::ops::double(1), ${value}); }\n`;
      const { proveOnly, scratch } = cargoProject({
        "Cargo.toml": '[workspace]\nmembers = ["calc"]\nresolver = "2"\n',
        "calc/Cargo.toml": manifest("calc", '[[test]]\nname = "own"\nharness = false\n'),
        "calc/src/lib.rs": "pub mod ops;\n#[cfg(test)]\nmod checks;\n",
        "calc/src/ops.rs": calc("*", "", ""),
        "calc/src/checks.rs": checks(1),
        "calc/tests/own.rs": 'fn main() { assert!(std::env::args().all(|it| !it.contains("json"))); }\n',
      });
      const shared = join(scratch, "tmp/shared");
      const proof = await proveOnly(
        {
          "calc/src/ops.rs": `\n${calc("+", " #[ignore]", "    #[test]\n    fn five() { assert_eq!(super::double(5), 10); }\n")}`,
          "calc/src/checks.rs": checks(2),
        },
        ["--test", "cd calc && cargo test --quiet -- --nocapture"],
        { env: { CARGO_TARGET_DIR: shared } },
      );
      expect(proof.tests).toEqual({ passed: 5, failed: 0, skipped: 1, perTest: true });
      expect(found(proof)).toEqual([
        "REWRITTEN calc/src/checks.rs > one",
        "SILENCED calc/src/ops.rs > tests > old",
      ]);
      expect(proof.findings.find(({ code }) => code === "SILENCED")).toMatchObject({
        line: 10,
        message: expect.stringContaining("left: 6, right: 9"),
      });
      expect(proof.fixed).toEqual(["calc/src/checks.rs > one", "calc/src/ops.rs > tests > five"]);
      expect(existsSync(shared)).toBe(false);
    },
  );

  test("an exit in a test drops no later one, and the next target still runs", async () => {
    const lib = (body) => `#[test]\nfn a() { ${body} }\n#[test]\nfn b() {}\n`;
    const project = cargoProject({
      "Cargo.toml": manifest("p", "[lib]\ndoctest = false\n"),
      "src/lib.rs": lib(""),
      "tests/first.rs": "#[test]\nfn c() {}\n",
      "tests/second.rs": "#[test]\nfn d() {}\n",
    });
    const { proveOnly, scratch, read } = project;
    const [shared, log] = [join(scratch, "tmp/shared"), join(scratch, "tmp/log")];
    project.write({ ".cargo/config.toml": `[build]\ntarget-dir = "${shared}"\n` });
    project.commit();
    const args = [
      "--test",
      `cargo build && cargo test -- --test-threads=1 > ${log}; echo "exit $?" >> ${log}`,
    ];
    const proof = await proveOnly(
      {
        "src/lib.rs": lib("std::process::exit(0)"),
        "tests/first.rs": '#[test]\nfn c() { panic!("boom") }\n',
      },
      args,
    );
    expect(proof.tests.passed).toBe(1);
    expect(found(proof)).toEqual(["BROKEN src/lib.rs > a", "BROKEN tests/first.rs > c", "BROKEN undefined"]);
    expect(read("../tmp/log")).toMatch(/test c \.\.\. FAILED\n[^{]*boom[^{]*test d \.\.\. ok\n[^{]*exit 101/);
    expect(existsSync(shared)).toBe(false);
  });

  test("new code with its tests is proved, whether they are in a new file or do not build without it", async () => {
    const { proveOnly } = cargoProject({
      "Cargo.toml": manifest("p", "[lib]\ndoctest = false\n"),
      "src/lib.rs": "#[test]\nfn old() {}\n",
    });
    const args = ["--test", "cargo test", "--prove"];
    const added = "pub fn one() -> u8 { 1 }\n#[test]\nfn new() { assert_eq!(one(), 1); }\n";
    expect(await proveOnly({ "src/lib.rs": `#[test]\nfn old() {}\n${added}` }, args)).toMatchObject({
      verdict: "holds",
      fixed: ["src/lib.rs > new"],
    });
    expect(
      await proveOnly({ "src/lib.rs": "pub mod one;\n#[test]\nfn old() {}\n", "src/one.rs": added }, args),
    ).toMatchObject({
      verdict: "holds",
      fixed: ["src/one.rs > new"],
    });
  });

  test("where the old tests do not build, each finding has its own file and lines", async () => {
    const check = (name, call) => `#[test]\nfn ${name}() {\n    assert_eq!(p::${call}(), 1);\n}\n`;
    const kept = "#[test]\nfn kept() {}\n";
    const { proveOnly } = cargoProject({
      "Cargo.toml": manifest("p"),
      "src/lib.rs": "/// ```\n/// p::one();\n/// ```\npub fn one() -> u8 { 1 }\n",
      "tests/it.rs": `${check("one_is_first", "one")}${kept}#[test]\nfn gone() {\n    drop(2);\n}\n`,
    });
    const { findings } = await proveOnly(
      {
        "src/lib.rs": "pub fn the_one() -> u8 { 1 }\n",
        "tests/it.rs": kept + check("the_one_is_first", "the_one"),
      },
      ["--test", "cargo test"],
    );
    expect(findings.map(({ code, test: id, tests, diff }) => [code, id, tests, diff])).toEqual([
      ["SILENCED", "tests/it.rs > gone", undefined, "-fn gone() {\n-    drop(2);\n-}"],
      ["SILENCED", "src/lib.rs > one (doctest)", undefined, undefined],
      ["REWRITTEN", "tests/it.rs", ["tests/it.rs > the_one_is_first"], expect.stringMatching(/^-fn one_is/)],
    ]);
    expect(findings[1].detail).toBeUndefined();
  });

  test("a new dev-dependency proves nothing under --locked, though one mix has the old lockfile", async () => {
    const project = cargoProject({
      ".gitignore": "target\n",
      "Cargo.toml": manifest("p", "[lib]\ndoctest = false\n"),
      "src/lib.rs": "#[test]\nfn old() {}\n",
      "aid/Cargo.toml": manifest("aid"),
      "aid/src/lib.rs": "pub fn aid() {}\n",
    });
    const { edit, exec, prove } = project;
    await exec("cargo", ["generate-lockfile", "--offline"]);
    project.commit();
    edit({
      "Cargo.toml": manifest("p", '[lib]\ndoctest = false\n[dev-dependencies]\naid = { path = "aid" }\n'),
      "src/lib.rs": "#[test]\nfn old() {}\n#[test]\nfn new() { aid::aid() }\n",
    });
    await exec("cargo", ["generate-lockfile", "--offline"]);
    expect(await prove(["--test", "cargo --locked test -v"])).toMatchObject({
      verdict: "holds",
      tests: { passed: 2, perTest: true },
      runs: ["before", "after", "old tests", "new tests"],
      fixed: [],
    });
  });
});
