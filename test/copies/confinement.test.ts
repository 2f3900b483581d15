// What a job's programs may write and see. The sandbox is the real bubblewrap.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { once } from "node:events";
import { createServer } from "node:http";
import { call, startModelServer } from "../support/model-server.ts";
import { describe, expect, onTestFinished, test } from "vitest";
import { runFlow, runJson } from "../support/scripted.ts";
import { answer, BOTH_WAYS, dispatch, FIX, installedProject, workerRunning } from "./setting.ts";

const tags = ["bwrap"];

/** A script that tries each place, and says in `report` which of them it could write. */
function tryWriting(project, name) {
  const { HOME, HARNESS_HOME, TMPDIR } = project.env;
  const places = {
    copy: "made.log",
    temporary: `${TMPDIR}/made`,
    cache: `${HOME}/.cache/made`,
    home: `${HOME}/made`,
    workspace: `${project.root}/.env`,
    hooks: `${project.root}/.git/hooks/pre-commit`,
    state: `${HARNESS_HOME}/runs/made`,
  };
  const [script, report] = [join(project.scratch, `${name}.sh`), join(TMPDIR, name)];
  const tries = Object.entries(places).map(
    ([place, path]) => `(echo >> ${path}) 2>/dev/null && echo ${place}`,
  );
  writeFileSync(script, `(${tries.join("\n")}\ntrue) > ${report}`);
  return { command: `sh ${script}`, written: () => readFileSync(report, "utf8").trim().split("\n") };
}

const isConfined = async (project) =>
  JSON.parse((await project.agent(["report", "--json"])).stdout).phases[0].confined;
const sandboxFinding = async (project) =>
  JSON.parse((await project.agent(["doctor", "--json"])).stdout).checks.find(
    ({ name }) => name === "sandbox",
  );

test(
  "L10: a check writes only its copy, temporary files and caches, and a worker all but the workspace and the state",
  { tags },
  async () => {
    const project = installedProject();
    const [worker, check] = ["worker", "check"].map((name) => tryWriting(project, name));
    workerRunning(project, worker.command);
    expect((await dispatch(project, "--check", check.command)).status).toBe("accepted");

    expect(check.written()).toEqual(["copy", "temporary", "cache"]);
    expect(worker.written()).toEqual(["copy", "temporary", "cache", "home"]);
    expect([await isConfined(project), (await sandboxFinding(project)).status]).toEqual([true, "ok"]);
  },
);

test(
  "a check may fill the package caches, but not change the settings and programs beside them",
  { tags },
  async () => {
    const project = installedProject();
    const downloads = [".gradle/caches/a.jar", ".ivy2/cache/a.jar", ".npm/_cacache/a", ".cache/pip/a"];
    const guarded = [
      ".gradle/init.d/skip.gradle",
      ".gradle/gradle.properties",
      ".gradle/wrapper/dists/gradle-8-bin/abc/gradle-8/init.d/readme.txt",
      ".ivy2/ivysettings.xml",
      ".npm/_npx/abc/node_modules/tool/cli.js",
      ".cache/p10k-instant-prompt.zsh",
      ".cache/pre-commit/repoabc/hook.py",
      ".pub-cache/bin/tool",
    ];
    project.write(Object.fromEntries([...downloads, ...guarded].map((path) => [`../home/${path}`, ""])));
    const report = join(project.env.TMPDIR, "written");
    const tried = [...downloads, ...guarded, ".gradle/init.gradle"].join(" ");
    const check = `cd; for path in ${tried}; do (echo >> $path) && echo $path; done > ${report}; true`;
    const written = async (config) => {
      workerRunning(project, "! (echo 'sandbox: false' >> ~/.config/harness-kit/config.yaml)", config);
      expect((await dispatch(project, "--check", check)).status).toBe("accepted");
      return readFileSync(report, "utf8").trim().split("\n");
    };

    expect(await written({})).toEqual(downloads);
    expect(await written({ sandbox: { write: ["~/.npm"] } })).toEqual([...downloads, guarded[4]]);
  },
);

test(
  "the checks of a merge, and the built-in agent's shell, are confined in the same way",
  { tags },
  async () => {
    const project = installedProject();
    const [shell, check] = ["shell", "check"].map((name) => tryWriting(project, name));
    const model = await startModelServer();
    model.script(call("shell", { command: shell.command }), answer);
    Object.assign(project.env, model.env("anthropic"));
    workerRunning(project, FIX);
    const item = { name: "job", prompt: "Work.", write: ["src"], checks: [check.command] };
    const run = await runFlow(project, [
      { name: "own", executor: "agent", prompt: "Look.", allow: "*" },
      { name: "all", parallel: true, phases: [item] },
    ]);

    expect(run.events("check.finished").map(({ key }) => key)).toEqual(["all/job", "all"]);
    expect([model.requests.length, shell.written(), check.written()]).toEqual([
      2,
      ...Array(2).fill(["copy", "temporary", "cache"]),
    ]);
  },
);

test(
  "a refused write stops the run with the setting that allows it, and costs no repair",
  { tags },
  async () => {
    const project = installedProject();
    const worker = workerRunning(project, FIX);
    const run = await dispatch(project, "--check", "mkdir -p ~/.tool && touch ~/.tool/state");
    expect(run).toMatchObject({
      reason: "command",
      message: expect.stringMatching(/\.tool.*sandbox\.write/),
    });

    workerRunning(project, "false", { sandbox: { write: ["~/.tool"] } });
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect([worker.calls().length, existsSync(join(project.env.HOME, ".tool/state"))]).toEqual([1, true]);
  },
);

test("a missing program is still no failing test", { tags }, async () => {
  const project = installedProject();
  workerRunning(project, "true");
  const run = await runFlow(project, [
    { name: "job", prompt: "Work.", retries: 0, checks: [{ run: ["no-such-program"], expect: "fail" }] },
  ]);
  expect(run.events("check.finished")).toMatchObject([{ ok: false, exitCode: 127 }]);
});

test(
  "a check may write the run's folder where its job names that, but never the journal",
  { tags },
  async () => {
    const project = installedProject();
    workerRunning(project, "true");
    const check = {
      run: 'touch "$RUN/data" && ! (echo >> "$RUN/journal.jsonl")',
      env: { RUN: "{{ folders.run }}" },
    };
    expect((await runFlow(project, [{ name: "job", prompt: "Work.", checks: [check] }])).status).toBe(
      "accepted",
    );
  },
);

test.for([
  [true, "accepted"],
  [false, "failed"],
])(
  "with network: %s, a check that needs a server on this machine is %s",
  { tags },
  async ([network, status]) => {
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const project = installedProject();
    workerRunning(project, "true", network ? {} : { sandbox: { network } });
    const check = `node -e 'fetch("http://127.0.0.1:${server.address().port}")'`;
    expect((await dispatch(project, "--check", check, "--retries", "0")).status).toBe(status);
  },
);

describe.for(BOTH_WAYS)("%s", ([, declared]) => {
  test("a check gets no key to a model, unless sandbox.env names it", { tags: declared }, async () => {
    const project = installedProject({
      "../home/.codex/config.toml": '[model_providers.own]\nenv_key = "OWN_MODEL"\n',
    });
    Object.assign(project.env, {
      ANTHROPIC_API_KEY: "dummy-key-1",
      OPENAI_API_KEY: "dummy-key-2",
      OWN_MODEL: "dummy-key-3",
      DATABASE_KEY: "dummy-key-4",
    });
    workerRunning(project, "test $ANTHROPIC_API_KEY", { sandbox: { env: ["OPENAI_API_KEY"] } });
    const check = "env | grep dummy-key | cut -d= -f1 | sort";
    for (const flags of [[], ["--in-place"]]) {
      const run = await dispatch(project, "--check", check, ...flags);
      expect(run.events("check.finished")).toMatchObject([{ output: "DATABASE_KEY\nOPENAI_API_KEY\n" }]);
    }
    const needy = await dispatch(project, "--check", ': "${ANTHROPIC_API_KEY:?}"');
    expect(needy).toMatchObject({ reason: "command", message: expect.stringContaining("sandbox.env") });
  });
});

test.for([
  { state: "is missing" },
  { state: "may not start", bwrap: "echo 'bwrap: Creating new namespace failed' >&2; exit 1" },
  { state: "is switched off", config: { sandbox: false }, bwrap: "exit 0" },
])(
  "where the sandbox $state, jobs still work in copies, and doctor and the receipt say so",
  async ({ config, bwrap }) => {
    const project = installedProject();
    if (bwrap) writeFileSync(join(project.bin, "bwrap"), `#!/bin/sh\n${bwrap}\n`, { mode: 0o755 });
    const worker = workerRunning(project, FIX, config);
    expect((await dispatch(project, "--check", "grep fixed src/a.js")).status).toBe("accepted");
    expect(worker.calls()[0].cwd).not.toBe(project.root);
    expect([await isConfined(project), (await sandboxFinding(project)).status]).toEqual([false, "warning"]);
    expect((await project.agent(["report"])).stdout).toContain("Not confined");
  },
);

test(
  "from a linked worktree, neither the main one nor a cache inside the project can be written",
  { tags },
  async () => {
    const project = installedProject();
    const linked = join(project.scratch, "linked");
    project.git("worktree", "add", "--quiet", linked);
    project.write({ "../linked/node_modules/.keep": "" });
    project.env.npm_config_cache = join(linked, "node_modules");
    const write = (path) => `(echo >> "$HOME/../${path}") 2>/dev/null`;
    const tries = `${write("project/README.md")}; ${write("linked/node_modules/.keep")}; true`;
    workerRunning(project, `${tries}; ${FIX}`);

    expect((await dispatch(project, "--workspace", linked, "--check", tries)).status).toBe("accepted");
    expect([project.read("README.md"), project.read("../linked/node_modules/.keep")]).toEqual([
      "Read me\n",
      "",
    ]);
  },
);

test("a check has no capabilities, even under root, with which to undo its sandbox", { tags }, async () => {
  const project = installedProject();
  workerRunning(project, "true");
  const run = await dispatch(project, "--check", "grep CapEff /proc/self/status || echo none here");
  expect(run.events("check.finished")[0].output).toMatch(/^CapEff:\s+0+$|^none here$/m);
});
