import { test } from "vitest";
import { expectFaults } from "../../support/faults.ts";

const LOOK = `
inputs: { task: {}, rounds: { default: 3 }, test: { type: command, default: make } }
phases:
  - name: look
    prompt: Look
    output: { score: number, level: low | high, found: [{ title: string, where: fact }] }
  - { name: check-env, command: env }`;

test("references in templates are checked down to the last field", async () => {
  await expectFaults(
    `${LOOK}
  - name: next
    prompt: |
      {{ inputs.task }} {{ inputs.tsk }} {{ task }}
      {{ lok.output }} {{ look.outpt }} {{ look.data.scor | plus: inputs.nope }}
      {% for each in look.data.found %}{{ each.title }} {{ each.where.fil }}{% endfor %}
      {% assign best = look.data.found.first %}{{ best.titel | upcse }}
      {% if look.data.level == "hihg" %}{{ look.output.length }}{% endif %}
      {{ later.output }} {{ round }} {% include "secret.txt" %}
  - { name: later, prompt: "{{ next.data.x }}" }
  - { name: open, prompt: "{% if look.ok %} never closed" }
  - { name: sum, prompt: "{{ look.data.score + 1 }}" }
`,
    [
      ["tsk", 'did you mean "task"?'],
      ["task }}", 'did you mean "inputs.task"?'],
      ["lok", 'did you mean "look"?'],
      ["outpt", 'did you mean "output"?'],
      ["scor", 'did you mean "score"?'],
      ["nope", 'unknown input "nope"'],
      ["fil ", 'did you mean "file"?'],
      ["titel", 'did you mean "title"?'],
      ["upcse", 'did you mean "upcase"?'],
      ['"hihg"', 'did you mean "high"?'],
      ["length", ".size"],
      ["later", "has not run yet"],
      ["round", "with repeat"],
      ["{% include", "cannot use include"],
      ["x }}", "that job's output"],
      ["{% if", "not closed"],
      ["1 }}", "plus: 1"],
    ],
  );
});

test("conditions are checked for names, words and types", async () => {
  const conditions = [
    ['look.data.score > "7"', "look.data.score", "a number and a string"],
    ["look.data.score", "look.data.score", "where a boolean is needed"],
    ['look.status == "acepted"', '"acepted"', 'did you mean "accepted"?'],
    ['look.data.level in ["low", "mid"]', '"mid"', "is never"],
    ['look.data.found.exists(f, f.titl == "")', "f.titl", 'did you mean "title"?'],
    ["check-env.ok", "check-env", 'phases["check-env"]'],
    ["inputs.rounds > 2", "inputs.rounds", "declare the input rounds with another type"],
    ['look.output.startswith("a")', "look.output", 'did you mean "startsWith"?'],
    ["look.ok and look.ok", "and", "&&"],
    ["{{ look.ok }}", "}}", "without {{ }}"],
  ];
  const phases = conditions.map(([when], index) => `  - { name: p${index}, command: make, when: '${when}' }`);
  await expectFaults(
    [LOOK, ...phases, "  - { name: each, forEach: look.output, phases: [{ name: q, ask: Why }] }"].join("\n"),
    [...conditions.map(([, at, message]) => [at, message]), ["look.output", "a list"]],
  );
});

test("a name is in reach only where it has a value", async () => {
  await expectFaults(
    `${LOOK}
  - name: rounds
    repeat: { max: 2, while: build.ok }
    phases:
      - { name: build, prompt: "{{ judge.output }} {{ rounds.ok }} {{ previous.jduge.output }}" }
      - { name: judge, prompt: "{{ item }}" }
  - name: both
    parallel: true
    phases:
      - { name: left, prompt: Look }
      - { name: right, prompt: "{{ left.output }}" }
  - name: each
    forEach: look.data.found
    phases: [{ name: mend, prompt: "{{ item.titel }}" }]
  - { name: last, prompt: "{{ mend.output }} {{ each.results[0].mnd }}" }
`,
    [
      ["build.ok", "its last round is previous.build"],
      ["judge", "its last round is previous.judge"],
      ["ok }}", "still running"],
      ["jduge", 'did you mean "judge"?'],
      ["item", "with forEach"],
      ["left", "run in parallel"],
      ["titel", 'did you mean "title"?'],
      ["mend", "each.results"],
      ["mnd", 'did you mean "mend"?'],
    ],
  );
});

test("no value can reach a shell, and no model can choose its own scope", async () => {
  await expectFaults(
    `${LOOK}
  - { name: a, command: "echo {{ look.output }}" }
  - { name: b, command: "{{ inputs.task }}" }
  - { name: c, command: "{{ inputs.test }} --watch" }
  - { name: d, command: [bash, -ec, "echo {{ look.output }}"] }
  - { name: e, prompt: Fix, write: ["{{ look.output }}"], checks: ["grep {{ inputs.task }} log"] }
  - { name: f, use: ./inner.yaml, with: { run: "{{ look.output }}" } }
  - { name: g, use: ./inner.yaml, with: { run: "{{ inputs.task }}" } }
  - { name: h, prompt: Fix, write: [../other/**] }
`,
    [
      ["{{ look.output", 'env: { VALUE: "{{ look.output }}" }'],
      ['"{{ inputs.task', "type: command"],
      ["{{ inputs.test", "never a template"],
      ['"echo', "as code"],
      ['"{{ look.output', "literal write"],
      ["{{ inputs.task", "use the list form"],
      ['"{{ look.output', "the input run"],
      ['"{{ inputs.task', "the input run"],
      ["../other", "outside the workspace"],
    ],
    {
      "inner.yaml": 'inputs: { run: { type: command } }\nphases: [{ name: a, command: "{{ inputs.run }}" }]',
    },
  );
});

test("what only looks wrong is accepted", async () => {
  await expectFaults(
    `${LOOK}
  - { name: end, command: "docker ps --format '{{.ID}} {{json .}} {{range .Ports}}{{end}}'" }
  - { name: list, command: [sh, -c, 'echo "$1"', sh, "{{ look.output }}"] }
  - { name: inner, use: ./inner.yaml, with: { run: "{{ inputs.test }}" } }
  - name: outer
    repeat: { max: "{{ inputs.rounds }}", while: "previous == null || !previous.files.ok", until: files.ok }
    write: [src/**]
    phases:
      - name: files
        forEach: look.data.found.filter(f, f.title != "").map(f, f.where)
        phases:
          - name: mend
            when: phases["check-env"].ok && look.data.score + 1 >= 7.5 && look.data.score == 7
            prompt: |
              {{ outer.round }} {{ outer.diff }} {{ files.item.file }} {{ check-env.data.any.thing }}
              {% raw %}{{ not.ours }}{% endraw %} {{ inner.phases.a.exitCode }} {{ look.facts.size }}
              {% capture note %}{{ list.output }}{% endcapture %}{{ note }}
            write: ["{{ item.file }}"]
  - { name: last, prompt: "{{ outer.round }} {{ files.results[0].mend.output }} {{ files.results.last.item.file }}" }
`,
    [],
    {
      "inner.yaml": 'inputs: { run: { type: command } }\nphases: [{ name: a, command: "{{ inputs.run }}" }]',
    },
  );
});
