import { test } from "vitest";
import { expectFaults } from "../../support/faults.ts";

test("every wrong key and word is reported at once, with the nearest right one", async () => {
  await expectFaults(
    `
descripton: A flow
retries: 3
inputs:
  task: { type: strng }
  count: { type: number, default: many }
  short: 3
budget: { usd: -1, time: 45 }
defaults: { prompt: hi, verify: stric }
phases:
  - name: one
    promt: Look
  - name: two
    prompt: Look
    executor: [claude, codx]
    checks: [{ run: make, expct: fail }, { timeout: 1m }]
    evidence: { fact: 2 }
    retries: 1.5
    mcp: [browsr]
    agent: { tools: { shel: false } }
`,
    [
      ["descripton", 'did you mean "description"?'],
      ["retries", "under defaults"],
      ["strng", 'did you mean "string"?'],
      ["many", "must be a number"],
      ["3", "short: { default:"],
      ["-1", "budget.usd must be more than 0"],
      ["45", "with a unit"],
      ["prompt", "cannot be a default"],
      ["stric", 'did you mean "strict"?'],
      ["promt", 'did you mean "prompt"?'],
      ["codx", 'unknown executor "codx"; did you mean "codex"?'],
      ["expct", 'did you mean "expect"?'],
      ["{ timeout", 'needs "run"'],
      ["fact", 'did you mean "facts"?'],
      ["1.5", "whole number"],
      ["browsr", 'did you mean "browser"?'],
      ["shel", 'did you mean "shell"?'],
    ],
    { ".harness-kit/config.yaml": "mcp: { browser: { command: [browser] } }" },
  );
});

test("a phase has one kind, that kind's keys, and a usable name", async () => {
  await expectFaults(
    `
phases:
  - { name: a, command: make, write: [src] }
  - { name: b, command: make, prompt: Look }
  - { name: c, prompt: Look, repeat: { max: 2 } }
  - { name: d }
  - { command: make }
  - { name: a, command: make }
  - { name: loop, command: make }
  - { name: two words, command: make }
  - { name: e, repeat: { until: "true" }, phases: [{ name: f, prompt: "{{ round }}" }] }
  - { name: g, repeat: { max: 2 }, forEach: [1], phases: [] }
  - { name: h, parallel: 2, phases: [{ name: i, commit: Done }] }
  - just text
`,
    [
      ["write", "not of a command phase"],
      ["prompt", "already a command phase"],
      ["repeat", "a group's phases"],
      ["{ name: d", "these keys"],
      ["{ command", '"name" is required'],
      ["a, command", "already named"],
      ["loop", "reserved"],
      ["two words", "cannot name a phase"],
      ["{ until", 'needs "max"'],
      ["forEach", "repeat or forEach, not both"],
      ["[]", "must not be empty"],
      ["commit", "runs in parallel"],
      ["just text", "a map"],
    ],
  );
});

test("a wrong output type says how it is written, and causes no errors where it is read", async () => {
  await expectFaults(
    `
phases:
  - name: look
    prompt: Look
    output:
      a: strng
      b: string[]
      c: [low, high]
      d: string | null
      e: number?
  - { name: next, prompt: "{{ look.data.a }} {{ look.data.c[0] }}" }
`,
    [
      ["strng", 'did you mean "string"?'],
      ["string[]", "[string]"],
      ["[low", "a choice is a | b"],
      ["string | null", "key?"],
      ["number?", "goes on the key"],
    ],
  );
});

test("YAML that silently means something else is refused", async () => {
  await expectFaults(
    `
phases:
  - name: a
    prompt: Look
    write:
      - src/**
      - !src/a.ts
    write: [lib/**]
  - name: b
    when: !a.ok
    prompt: {{ a.output }}
`,
    [
      ["!src/a.ts", "YAML tag"],
      ["write", "appears twice"],
      ["!a.ok", "YAML tag"],
      ["{{ a.output", "needs quotes"],
    ],
  );
});

test.each([
  [
    "a tag in a flow list",
    "phases:\n  - { name: a, prompt: x, write: [src/**, !src/a.ts] }",
    "!src",
    "YAML tag",
  ],
  ["a glob read as an alias", "phases:\n  - { name: a, prompt: x, write: [*.ts] }", "*.ts", "needs quotes"],
  ["a colon in a prompt", "phases:\n  - name: a\n    prompt: Fix this: it", "Fix", "needs quotes"],
  ["a tab", "phases:\n\t- { name: a, prompt: x }", "\t", "there is a tab"],
  ["a no-break space", "description:\u00A0x\nphases: []", "description", "no-break space"],
  ["a code fence", "phases: []\n```", "```", "code fence"],
  ["a second document", "phases: []\n---\nphases: []", "---", "second YAML document"],
  ["an empty file", "# nothing\n", "#", "empty"],
])("%s gets one error that names the cause", async (_, flow, at, message) => {
  await expectFaults(flow, [[at, message]]);
});

test("missing files are found before anything runs", async () => {
  await expectFaults(
    `
phases:
  - { name: a, promptFile: prompts/fx.md, contextFiles: [src/crat.js, "docs/**"] }
  - { name: b, script: scripts/rnk.js }
  - { name: c, script: scripts/rank.py }
  - { name: d, use: ./parts/chek.yaml }
  - { name: e, prompt: Read what an earlier phase made, contextFiles: [report.txt] }
`,
    [
      ["prompts/fx.md", 'did you mean "prompts/fix.md"?'],
      ["src/crat.js", 'did you mean "src/cart.js"?'],
      ["scripts/rnk.js", 'did you mean "scripts/rank.js"?'],
      ["scripts/rank.py", "not a .js or .mjs module"],
      ["./parts/chek.yaml", 'did you mean "./parts/check.yaml"?'],
    ],
    {
      "prompts/fix.md": "Fix it",
      "src/cart.js": "",
      "scripts/rank.js": "",
      "scripts/rank.py": "",
      "parts/check.yaml": "",
    },
  );
});

test("faults in a prompt file and a used workflow are placed in those files", async () => {
  await expectFaults(
    `
phases:
  - { name: a, promptFile: prompt.md }
  - { name: b, use: ./inner.yaml, with: { cout: 2, deep: maybe } }
`,
    [
      ["./inner.yaml", "inner needs the input count"],
      ["cout", 'did you mean "count"?'],
      ["maybe", "true or false"],
      ["./flow.yaml", "cycle: flow.yaml → inner.yaml → flow.yaml"],
      ["nobody", 'unknown name "nobody"'],
    ],
    {
      "prompt.md": "Line one\nand {{ nobody.output }}\n",
      "inner.yaml":
        "inputs: { count: { type: number }, deep: { type: boolean } }\nphases: [{ name: a, use: ./flow.yaml }]",
    },
  );
});
