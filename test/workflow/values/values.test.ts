import { expect, test } from "vitest";
import { block, createProject, fact } from "../../support/project.ts";

const DATA = {
  n: 7,
  half: 0.5,
  word: "high",
  none: null,
  list: [
    { t: "a", k: 1 },
    { t: "b", k: 2 },
  ],
};

/** Runs these phases after one that gave DATA, one that was skipped and one that failed. */
async function run(phases, files = {}) {
  const before = [
    { name: "got", command: ["cat", "data.json"] },
    { name: "skipped", when: "false", prompt: "Look", output: { score: "number", list: ["string"] } },
    { name: "check-env", command: "echo 12; exit 3", continueOnFailure: true },
  ];
  const flow = JSON.stringify({ phases: [...before, ...phases] });
  const project = createProject({ "flow.yaml": flow, "data.json": JSON.stringify(DATA), ...files });
  // No result may depend on the locale.
  const { stdout, stderr } = await project.agent(["run", "flow.yaml", "--json"], {
    env: { LC_ALL: "de_DE.UTF-8" },
  });
  return { project, stderr, phases: JSON.parse(stdout).phases.slice(before.length) };
}

const echo = (name, stdin, rest = {}) => ({ name, command: ["cat"], stdin, ...rest });

test("templates print JSON, forgive null, and apply filters to what they are given", async () => {
  const cases = [
    ["{{ got.data.list }}", '[{"t":"a","k":1},{"t":"b","k":2}]'],
    ["{{ got.data.list | map: 't' | join: '+' }}", "a+b"],
    ["{{ got.data.list | where: 'k', 2 | join }}", '{"t":"b","k":2}'],
    ["{{ got.data.list | where: 'absent' | size }} {{ got.data.list | reject: 'absent' | size }}", "0 2"],
    ["{{ 'is ' | append: got.data.list.last }}", 'is {"t":"b","k":2}'],
    ["{{ got.data.n | plus: got.data.half }} {{ got.data.list.size }}", "7.5 2"],
    ["[{{ skipped.data.score }}{{ got.data.none.deep.er }}]", "[]"],
    ["{% if skipped.data.score < 3 %}low{% else %}no order{% endif %}", "no order"],
    ["{{ got.data.absent | default: 'none' }}{% if got.data.absent %}!{% endif %}", "none"],
    ['{{ check-env.exitCode }} {{ phases["check-env"].status }} {{ skipped.status }}', "3 failed skipped"],
    ["{% raw %}{{ got.output }}{% endraw %}", "{{ got.output }}"],
    ["{{ '2020-10-15T12:00:00Z' | date: '%B' }}", "October"],
  ];
  const { phases } = await run([echo("show", cases.map(([template]) => template).join("\n"))]);
  expect(phases[0].output.split("\n")).toEqual(cases.map(([, text]) => text));
});

test("conditions treat numbers as JSON does, and null as no answer", async () => {
  const holding = [
    "got.data.n == 7 && got.data.n == 7.0 && got.data.n in [1, 7]",
    "got.data.n + 1 > 7.5 && got.data.half * 2 == 1 && got.data.n / 2 == 3.5 && got.data.n % 2 == 1",
    "!(skipped.data.score > 3) && !(skipped.data.score <= 3) && skipped.data.score == null",
    "size(skipped.data.list) == 0 && !skipped.data.list.exists(x, x == 'a')",
    "got.data.list.filter(x, x.k > 1).map(x, x.t) == ['b'] && got.data.list[-1].t == 'b'",
    "got.data.list.all(x, x.k >= 1) && got.data.list.exists_one(x, x.t.startsWith('a'))",
    "has(got.data.n) && !has(got.data.none) && !has(got.data.absent.deeper)",
    "int(phases['check-env'].output) == 12 && (got.ok ? string(got.data.n) : '') == '7'",
    "got.data.word.matches('^h.*h$') && 'n' in got.data && {'a': [1]} == {'a': [1.0]}",
  ];
  const failing = ["got.data.none", "skipped.data.score >= 0", "got.data.n != 7", "got.data.word == 7"];
  const { phases } = await run(
    [...holding, ...failing].map((when, n) => ({ name: `p${n}`, when, command: "true" })),
  );
  expect(phases.map(({ status }) => status)).toEqual([
    ...holding.map(() => "accepted"),
    ...failing.map(() => "skipped"),
  ]);
});

test("a value that is wholly one reference keeps its type", async () => {
  const input = {
    n: "{{ got.data.n }}",
    text: "n={{ got.data.n }}",
    deep: [{ list: "{{ got.data.list }}" }],
  };
  const { phases } = await run([{ name: "pass", script: "back.mjs", with: input }], {
    "back.mjs": "export default (_, { input }) => ({ success: true, output: '', data: input });",
  });
  expect(phases[0].data).toEqual({ n: 7, text: "n=7", deep: [{ list: DATA.list }] });
});

test("a patch is there when its whole phase is printed or compared", async () => {
  const { phases } = await run([
    { name: "edit", command: "echo new > made.txt" },
    echo("show", "{{ edit }}", { when: "edit.diff.contains('+new')" }),
  ]);
  expect(phases[1].data).toMatchObject({ changed: ["made.txt"], diff: expect.stringContaining("+new") });
});

test("the keys that a fact leaves out have their usual values", async () => {
  const answer = block([fact("one.txt", 1, "one"), fact("two.txt", 1, "two")]);
  const { phases } = await run(
    [
      { name: "look", executor: "scripted", prompt: "Look" },
      { name: "edit", command: "echo changed > two.txt" },
      echo(
        "show",
        "{{ look.facts | where: 'stale', false | map: 'file' }} {{ look.facts[0].at }}{{ look.facts[0].claim }}",
        {
          when: "look.facts.map(f, f.stale) == [false, true]",
        },
      ),
    ],
    {
      ".harness-kit/config.yaml": "executors: { scripted: { command: [cat, answer.txt] } }",
      "answer.txt": answer,
      "one.txt": "one\n",
      "two.txt": "two\n",
    },
  );
  expect(phases[2].output).toBe('["one.txt"] after');
});

test("R8: 200 KB of shell and template syntax reaches the next phase as the same bytes", async () => {
  const line = `"double" 'single' $(touch pwned) \`touch pwned\` $& $1 {{ got.output }} {% raw %} \\n ‹é›\n`;
  const text = line.repeat(Math.ceil(200_000 / line.length));
  const { project } = await run(
    [
      { name: "source", command: ["cat", "big.txt"] },
      { name: "whole", command: "cat > whole.txt", stdin: "{{ source.output }}" },
      {
        name: "inside",
        command: "cat > inside.txt",
        stdin: "{% capture x %}<{{ source.output }}>{% endcapture %}{{ x }}",
      },
      { name: "passed", use: "./inner.yaml", with: { text: "{{ source.output }}" } },
    ],
    {
      "big.txt": text,
      "inner.yaml":
        'inputs: { text: {} }\nphases: [{ name: a, command: cat > passed.txt, stdin: "{{ inputs.text }}" }]',
    },
  );
  expect(["whole.txt", "inside.txt", "passed.txt"].map(project.read)).toEqual([text, `<${text}>`, text]);
  expect(project.exists("pwned")).toBe(false);
});

test("a value that cannot be computed fails its phase and says why", async () => {
  const passOver = { continueOnFailure: true };
  const { phases, stderr } = await run([
    { name: "many", command: ["echo", JSON.stringify(Array(10_001).fill(0))] },
    echo("missing", "{{ got.data.nope }}", passOver),
    echo("inherited", "{{ got.data.constructor }}", passOver),
    echo("endless", "{% for i in (1..900000000) %}x{% endfor %}", passOver),
    echo("mistyped", "", { when: "got.data.word > 3", ...passOver }),
    echo("absent", "", { when: "got.data.wrod == 1", ...passOver }),
    {
      name: "rounds",
      repeat: { max: "{{ 10001 }}" },
      phases: [{ name: "a", command: "false" }],
      ...passOver,
    },
    { name: "items", forEach: "many.data", phases: [{ name: "b", command: "false" }], ...passOver },
  ]);
  expect(phases.map(({ status }) => status)).toEqual(["accepted", ...Array(7).fill("failed")]);
  expect(stderr).toMatch(/repeat\.max .*1 to 10000/);
  expect(stderr).toMatch(/10001 items.* 10000/);
  expect(stderr).toContain("got.data.nope does not exist");
  expect(stderr).toContain("got.data.constructor does not exist");
  expect(stderr).toContain("at most 32000000 characters");
  expect(stderr).toContain("> cannot take a string and a number");
  expect(stderr).toContain("got.data.wrod does not exist");
});
