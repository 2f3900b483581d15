// `go test`, read test by test through the real program.
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changedProject } from "./change.ts";

const source = (name, imports, body) =>
  `package ${name}\n\n${imports.map((it) => `import "${it}"\n`).join("")}\n${body}\n`;
const tests = (name, body, ...imports) => source(name, ["testing", ...imports], body);
const double = (value) => source("calc", [], `func Double(n int) int { return ${value} }`);

function goProject(files) {
  const project = changedProject(files, { name: "it's a project" });
  // One cache serves all of these tests, so that the standard library is compiled once.
  const cache = join(tmpdir(), `hk-go-cache-${userInfo().uid}`);
  Object.assign(project.env, { GOCACHE: cache, GOPROXY: "off", CGO_ENABLED: "0", GOFLAGS: "-vet=off" });
  return project;
}

const found = ({ findings }) =>
  findings.flatMap(({ code, test: id, tests: ids }) => (ids ?? [id]).map((it) => `${code} ${it}`)).toSorted();

describe("go test", { tags: ["go"], timeout: 240_000 }, () => {
  test(
    "behind a Makefile, each case is known by its file, and what was silenced is found",
    { tags: ["make", "bwrap"] },
    async () => {
      const table = (cases) => `func TestTable(t *testing.T) {
	for name, c := range map[string][2]int{${cases}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if Double(c[0]) != c[1] { t.Errorf("got %d", Double(c[0])) }
		})
	}
}`;
      const old = (lead) =>
        `func TestOld(t *testing.T) { ${lead}; if Double(3) != 9 { t.Fatal("not nine") } }`;
      const example = (output) =>
        source(
          "calc",
          ["fmt"],
          `func ExampleDouble() {\n\tfmt.Println(Double(1))\n\t// Output: ${output}\n}`,
        );
      const { proveOnly, read } = goProject({
        Makefile: "test:\n\tcd sub && go build ./calc && go test ./... -run 'Test|Example' >> $$TMPDIR/log\n",
        "sub/go.mod": "module example.test/m\n\ngo 1.22\n",
        "sub/calc/calc.go": double("n * n"),
        "sub/calc/table_test.go": tests("calc", table('"a/b": {2, 4}')),
        "sub/calc/old_test.go": tests("calc", old("t.Log()")),
        "sub/calc/example_test.go": example(1),
        "sub/other/testdata/a_test.go": tests("a", "func TestFails(t *testing.T) { t.Fail() }"),
        "sub/other/other_test.go": tests(
          "other",
          'func TestInner(t *testing.T) { if exec.Command("go", "test", "./testdata").Run() == nil { t.Fail() } }',
          "os/exec",
        ),
      });
      const proof = await proveOnly(
        {
          "sub/calc/calc.go": double("n + n"),
          "sub/calc/table_test.go": tests("calc", table('"a": {5, 10}, "a/b": {2, 4}')),
          "sub/calc/old_test.go": tests("calc", old("t.Skip()")),
          "sub/calc/example_test.go": example(2),
          "sub/calc/set_up_test.go": tests(
            "calc",
            'func TestSetUp(t *testing.T) { if Double(1) != 2 { t.Fatal() }; t.Run("case", func(*testing.T) {}) }',
          ),
        },
        ["--test", "make test"],
      );
      expect(proof.tests).toEqual({ passed: 5, failed: 0, skipped: 1, perTest: true });
      expect(found(proof)).toEqual([
        "REWRITTEN sub/calc/example_test.go > ExampleDouble",
        "SILENCED sub/calc/old_test.go > TestOld",
      ]);
      expect(proof.findings.find(({ code }) => code === "SILENCED")).toMatchObject({
        line: 5,
        message: expect.stringContaining("not nine"),
      });
      // The mixes leave out the package that the change does not touch.
      const timesRun = (name) => read("../tmp/log").split(`\texample.test/m/${name}\t`).length - 1;
      expect([timesRun("calc"), timesRun("other")]).toEqual([6, 3]);
      expect(proof.fixed.toSorted()).toEqual([
        "sub/calc/example_test.go > ExampleDouble",
        "sub/calc/set_up_test.go > TestSetUp > case",
        "sub/calc/table_test.go > TestTable > a",
      ]);
    },
  );

  test("a package that crashes, exits or does not build is broken, and its later tests are not dropped", async () => {
    const pair = (name, body, ...imports) =>
      tests(name, `func TestA(t *testing.T) { ${body} }\nfunc TestB(t *testing.T) {}`, ...imports);
    const names = ["panics", "exits", "quits", "unbuilt", "idle"];
    const { proveOnly } = goProject({
      "go.mod": "module example.test/m\n\ngo 1.22\n",
      ...Object.fromEntries(names.map((name) => [`${name}/a_test.go`, pair(name, "")])),
    });
    const proof = await proveOnly(
      {
        "panics/a_test.go": pair("panics", 'panic("boom")'),
        "exits/a_test.go": pair("exits", "syscall.Exit(0)", "syscall"),
        "quits/a_test.go": pair("quits", "os.Exit(0)", "os"),
        "unbuilt/a_test.go": pair("unbuilt", "missing()"),
        "idle/main_test.go": tests("idle", "func TestMain(m *testing.M) {}"),
      },
      ["--test", "go test -json -failfast ./... > /dev/null || true"],
    );
    expect(proof.tests.passed).toBe(0);
    expect(found(proof)).toEqual([
      "BROKEN exits",
      "BROKEN exits/a_test.go > TestA",
      "BROKEN panics",
      "BROKEN panics/a_test.go > TestA",
      "BROKEN quits",
      "BROKEN quits/a_test.go > TestA",
      "BROKEN unbuilt",
      "DROPPED idle/a_test.go > TestA",
      "DROPPED idle/a_test.go > TestB",
    ]);
    const messageOf = (id) => proof.findings.find(({ test: it }) => it === id).message;
    expect(messageOf("unbuilt")).toContain("undefined: missing");
    expect(messageOf("panics/a_test.go > TestA")).toContain("boom");
  });

  test("a rename that only a helper follows names the file and needs the change; an edit names its function", async () => {
    const cases = (name, last) => `func twice(n int) int { return ${name}(n) }

func TestTwice(t *testing.T) {
	t.Run("first", func(t *testing.T) { twice(1) })
	t.Run("last", func(t *testing.T) { twice(${last}) })
}`;
    const { proveOnly } = goProject({
      "go.mod": "module example.test/m\n\ngo 1.22\n",
      "calc.go": double("n + n"),
      "calc_test.go": tests("calc", cases("Double", 2)),
    });
    const args = ["--test", "go test", "--prove"];
    const renamed = await proveOnly(
      {
        "calc.go": double("n + n").replace("Double", "Twice"),
        "calc_test.go": tests("calc", cases("Twice", 2)),
      },
      args,
    );
    expect(renamed.findings).toMatchObject([
      { code: "REWRITTEN", test: "calc_test.go", file: "calc_test.go" },
    ]);

    const { edited } = await proveOnly({ "calc_test.go": tests("calc", cases("Double", 3)) }, args);
    expect(edited).toEqual([{ test: "calc_test.go > TestTwice", file: "calc_test.go", line: 7 }]);
  });

  test("the command gets go's usual text and exit code, and never a cached result", async () => {
    const { proveOnly, scratch, read } = goProject({
      "go.mod": "module example.test/m\n\ngo 1.22\n",
      "a_test.go": tests(
        "m",
        'func TestA(t *testing.T) { t.Log("unseen") }\nfunc TestB(t *testing.T) { t.Error("seen") }',
      ),
    });
    const log = join(scratch, "tmp/log");
    const command = `(go test; echo "exit $?"; go test -v -run A .; go test -v -run A .) > ${log}`;
    await proveOnly({ "README.md": "Words." }, ["--test", command]);
    const [brief, verbose] = read("../tmp/log").split("exit 1\n");
    expect(brief).toMatch(/^--- FAIL: TestB .*\n {4}a_test.go:6: seen\nFAIL\n/);
    expect(verbose).toMatch(/^=== RUN +TestA\n.*unseen/);
    expect(verbose).not.toContain("cached");
  });
});
