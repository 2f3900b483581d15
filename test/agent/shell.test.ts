// The shell tool and its sandbox, through the binary. The model is scripted.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { MINUTE, quietCommand, skippingClock } from "../executors/clock.ts";
import { call, together } from "../support/model-server.ts";
import { isRunning } from "../support/processes.ts";
import { peerPath } from "../support/programs.ts";
import { createJob } from "./job.ts";

const shell = (command, rest = {}) => call("shell", { command, ...rest });
const containing = (text) => expect.stringContaining(text);

test("every command in a line must be allowed, however it is nested", async () => {
  const { project, results } = await createJob();
  const refused = [
    "touch made",
    "echo a; touch made",
    "echo a\ntouch made",
    "echo a | touch made",
    "echo a && (touch made)",
    "echo $(touch made)",
    'echo "`touch made`"',
    "echo <(touch made)",
    "echo <<END\n$(touch made)\nEND",
    "echo ${x:-$(touch made)}",
    "echo $\\\n[PATH=1]",
    "echo $\\\n{x:=\\$\\(touch made\\)} $\\\n{x@P}",
    "echo a > made",
    "echo a >& made",
    "{ echo a; } >> made",
    "echo() { touch made; }; echo",
    "PATH=. git status",
    "for PATH in .; do git status; done",
    "echo a=($(touch made))",
    "echoes",
    "git stash",
    "git -c alias.status=x status",
    "echo 'unclosed",
  ];
  const told = await results(
    { write: ["**"], allow: ["echo", "git status"] },
    ...refused.map((command) => shell(command)),
  );
  expect(refused.filter((_, index) => !told[index].startsWith("Refused: "))).toEqual([]);
  expect(told[1]).toBe("Refused: `touch made` is not allowed. Allowed: `echo`, `git status`.");
  expect(project.exists("made")).toBe(false);
});

test("allowed commands may be joined, quoted and nested, and a check may be run as it is written", async () => {
  const { results } = await createJob({ "sub/b.txt": "bee" });
  const check = "test -f a.txt && printf ok";
  expect(
    await results(
      { allow: ["echo", "cat", "A=1 printenv"], checks: [check] },
      shell("echo 'a; b' \"$(echo c)\" 2>&1 | cat && echo d 2>/dev/null"),
      shell("cat <<'END'\n$(not run)\nEND"),
      shell("A=1 printenv \\\n  A"),
      shell("cat b.txt", { cwd: "sub" }),
      shell(check),
      shell("printf ok"),
      shell("echo", { cwd: ".." }),
    ),
  ).toEqual([
    "a; b c\nd",
    "$(not run)",
    "1",
    "bee",
    "ok",
    containing("not allowed"),
    containing("outside the workspace"),
  ]);
});

test("a command sees no model key, and its output has no escape codes and is bounded with no middleware", async () => {
  const { env, results, configure, model } = await createJob();
  configure({ providers: { own: { baseUrl: model.url, apiKeyEnv: "OWN_PASS" } } });
  Object.assign(env, { OPENAI_API_KEY: "dummy-two", OWN_PASS: "dummy-three", ORDINARY: "kept" });
  const [variables, coloured, long] = await results(
    { allow: ["*"], agent: { middleware: { output: false } } },
    shell("env"),
    shell("printf '\\033[31mred'; exit 3"),
    shell("seq 100000"),
  );
  expect(variables).toContain("ORDINARY=kept");
  expect(variables).not.toContain("dummy");
  expect(coloured).toBe("red\nExit code 3.");
  expect(long.length).toBeCloseTo(400_000, -3);
});

test("a command past its deadline is stopped with its children, and its output is kept", async () => {
  const { project, env, results } = await createJob();
  const clock = skippingClock(project);
  Object.assign(env, clock.env);
  const running = results(
    { allow: ["*"] },
    shell("sleep 300 & echo $!; touch ~/begun; wait", { timeoutSeconds: 200 }),
  );
  await vi.waitUntil(() => project.exists("../home/begun"), { timeout: 60_000 });
  await clock.skip(200_000);

  const [told] = await running;
  expect(told).toMatch(/^\d+\nStopped after 200 s\./);
  expect(isRunning(Number.parseInt(told))).toBe(false);
});

test("W9: a quiet command is not taken for a stalled model", async () => {
  const { project, env, results } = await createJob();
  const [clock, quiet] = [skippingClock(project), quietCommand(project)];
  Object.assign(env, clock.env);
  const told = results({ allow: ["*"], stallTimeout: "7m" }, shell(quiet.command));
  await quiet.started();
  await clock.skip(8 * MINUTE);
  quiet.finish();
  expect(await told).toEqual(["42"]);
});

test("after kill -9, a call that was running is marked unknown and is not run again", async () => {
  const { project, model, env, workflow, harness } = await createJob();
  const log = join(project.scratch, "log");
  model.script(
    together(
      call("read", { path: "a.txt" }),
      shell(`echo $$ >> ${log}; sleep 100`),
      shell(`echo later >> ${log}`),
    ),
    "Done.",
  );
  const running = project.agent(["run", workflow({ allow: ["*"] })], { env });
  await vi.waitUntil(() => existsSync(log) && readFileSync(log, "utf8"), { timeout: 60_000 });
  running.kill("SIGKILL");
  await running;

  const report = await harness(["resume"]);
  expect(report.status).toBe("accepted");
  expect(report.eventsOf("agent.returned").map(({ status }) => status)).toEqual(["ok", "unknown", "skipped"]);
  expect(model.requests[1].results).toEqual([
    "1\tone\n2\ttwo",
    containing("may or may not"),
    containing("did nothing"),
  ]);
  expect(readFileSync(log, "utf8")).toMatch(/^\d+\n$/);
  expect(isRunning(Number(readFileSync(log, "utf8")))).toBe(false);
});

const sandboxed = { allow: ["*"], agent: { sandbox: true } };

describe("in the OS sandbox", { tags: ["peers", "bwrap", "socat", "rg"] }, () => {
  test("the sandbox confines writes to the scope", async () => {
    const { project, env, results } = await createJob({ "src/keep.ts": "kept" });
    env.NODE_PATH = peerPath();
    const told = await results(
      { ...sandboxed, write: ["src/**", "!src/keep.ts", "docs/*.md"] },
      shell(
        `echo "it's \\$1!" > src/new.ts && echo d > docs/new.md && echo t > "$TMPDIR/t" && cat "$TMPDIR/t"`,
      ),
      ...["a.txt", "src/keep.ts", "../outside"].map((path) => shell(`echo x > ${path}`)),
    );
    expect(told).toEqual(["t", ...Array(3).fill(containing("Read-only file system"))]);
    expect(project.read("src/new.ts")).toBe("it's $1!\n");
    expect(project.git("status", "--short")).toBe("?? docs/\n?? src/new.ts");
  });

  test("with everything in scope, the sandbox still protects .git and leaves nothing behind", async () => {
    const { project, env, results } = await createJob();
    env.NODE_PATH = peerPath();
    const told = await results(
      { ...sandboxed, write: ["**"] },
      shell("echo x > b.txt"),
      shell("echo x > .git/HEAD"),
    );
    expect(told).toEqual(["(no output)", containing("Read-only file system")]);
    expect(project.git("status", "--short")).toBe("?? b.txt");
  });

  test.each([
    [true, "404"],
    [false, "ECONNREFUSED"],
  ])("with network %s, a sandboxed request to the test's own server gives %s", async (network, outcome) => {
    const { model, env, results } = await createJob();
    env.NODE_PATH = peerPath();
    const probe = `node -e 'fetch("${model.url}").then((r) => r.status, (e) => e.cause.code).then(console.log)'`;
    expect(await results({ ...sandboxed, network }, shell(probe))).toEqual([outcome]);
  });
});

test("a job that asks for the sandbox does not run without it", async () => {
  const { model, run } = await createJob();
  expect(await run(sandboxed)).toMatchObject({
    status: "failed",
    message: containing("@anthropic-ai/sandbox-runtime"),
  });
  expect(model.requests).toEqual([]);
});

test("a sandboxed job cannot hand work out unless it is given the tool, and nor can a job that it starts", async () => {
  const agent = { sandbox: false, tools: { dispatch: true } };
  const job = { name: "job", executor: "agent", prompt: "Go.", verify: "off", agent };
  const { model, harness, workflow } = await createJob({
    ".harness-kit/workflows/loose.yaml": JSON.stringify({
      phases: [job, { ...job, name: "checked", checks: ["true"] }],
    }),
  });
  model.script("Done.", "Done.", "Done.", call("run_workflow", { workflow: "loose" }));
  model.otherwise = "Done.";
  const keys = [
    {},
    ...[{}, { dispatch: true }, { run_workflow: true }].map((tools) => ({ sandbox: true, tools })),
  ];
  await harness(["run", workflow(...keys.map((each) => ({ agent: each })))]);

  const offered = model.requests.map(({ tools }) => tools.includes("dispatch"));
  expect(offered).toEqual([true, false, true, false, false, false]);
  expect(model.requests.at(-1).last).toContain("agent.sandbox needs");
});
