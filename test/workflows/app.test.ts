// Chromium, its MCP server and the page are real. The model and the workers are scripted.
import { readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { call, startModelServer } from "../support/model-server.ts";
import { peerPath, programPath } from "../support/programs.ts";
import { block } from "../support/project.ts";
import { callsMcp, installRealWorkers } from "../support/real-workers.ts";
import { runFlow, runJson } from "../support/scripted.ts";
import { also, saying, setUp, writing } from "./cart.ts";

const TASK = "A counter";
const SERVER = {
  "start.sh": "exec node server.js",
  "server.js": `require("http").createServer((_, response) => response.setHeader("content-type", "text/html").end(require("fs").readFileSync("index.html"))).listen(process.env.PORT, "127.0.0.1");`,
};
const page = (onclick) =>
  `<title>Counter</title><button onclick="${onclick}">Add</button><p id="count">Count: 0</p>`;
const PLAN = writing(
  { "APP_SPEC.md": "# Counter" },
  { data: { criteria: ["Press Add, and the count is 1."] } },
);

const evaluation = (score, met = true, observed = "Count: 1") =>
  saying({
    criteria: [{ number: 1, met, observed }],
    faults: [],
    scores: { design: score, originality: score, craft: score, function: score },
    advice: `Beat ${score}.`,
  });

/** A scripted evaluator that opens no browser. It leaves a file where the server that it was offered would. */
const pretending = (answer) => ({
  run: `node -e 'const folder = JSON.parse(process.env.HK_MCP_SERVERS).browser.command.find((word) => word.startsWith("--output-dir=")).slice(13); fs.mkdirSync(folder, { recursive: true }); fs.writeFileSync(folder + "/page.png", "")'`,
  answer,
});

function withServer(script, config = {}) {
  const context = setUp({ plan: PLAN, ...script }, {}, { config });
  symlinkSync(peerPath(".bin/playwright-mcp"), join(context.project.bin, "playwright-mcp"));
  return context;
}

/** For runs that never start the browser, any file will do as one. */
const withoutChromium = (script) => withServer(script, { browser: process.execPath });

test(
  "app finds a broken button in a real browser, and passes once it works",
  { tags: ["peers", "chromium"] },
  async () => {
    const { project, brief } = withServer({
      "rounds#1/build": writing({ "index.html": page("cuont.textContent = 'Count: 1'"), ...SERVER }),
      build: writing({ "index.html": page("count.textContent = 'Count: 1'") }),
    });

    const model = await startModelServer();
    const browser = (tool, input) => call(`mcp__browser__browser_${tool}`, input);
    let seen;
    const visit = [
      ({ messages }) => browser("navigate", { url: /running at (\S+)\./.exec(messages[0].text)[1] }),
      browser("snapshot"),
      ({ last }) => browser("click", { target: /button "Add" \[ref=(\w+)\]/.exec(last)[1] }),
      browser("snapshot"),
      ({ last }) => {
        [seen] = /Count: \d/.exec(last);
        return browser("take_screenshot");
      },
      () => evaluation(8, seen === "Count: 1", seen),
    ];
    model.script(...visit, ...visit);
    const result = await runJson(
      project,
      ["run", "app", TASK, "-i", "reviewer=agent", "-i", "contract=false"],
      { env: model.env() },
    );

    expect(result.stderr).toContain("Accepted");
    expect(brief("#2/build")).toContain("Not met: Press Add, and the count is 1. Observed: Count: 0");
    expect(brief("#2/build")).toContain("# Front-end design");
    const { source } = model.requests.at(-1).body.messages.at(-1).content.at(-1);
    expect([source.media_type, atob(source.data).slice(1, 4)]).toEqual(["image/png", "PNG"]);
    expect(result.phase("result").output).toMatch(
      /^Passed in round 2[^]*may be lenient: in round 1, function scored 8/,
    );
    expect(
      readdirSync(join(dirname(result.journal), "browser")).filter((name) => name.endsWith(".png")),
    ).toHaveLength(2);
  },
  300_000,
);

test.each(["claude", "codex"])(
  "the real %s gets the browser, and its screenshot goes to the run's folder",
  { tags: ["peers", "chromium"] },
  async (executor) => {
    const { project } = withServer({}, { browser: programPath("chromium") });
    const models = await installRealWorkers(project);
    models[executor].script(
      callsMcp(executor, "browser", "browser_navigate", { url: "data:text/html,<h1>Hello</h1>" }),
      callsMcp(executor, "browser", "browser_take_screenshot", {}),
      block([]),
    );
    const result = await runFlow(project, [
      { name: "look", executor, prompt: "Look.", mcp: "browser", evidence: { facts: 0 } },
    ]);

    expect(result.status).toBe("accepted");
    expect(readdirSync(join(dirname(result.journal), "browser"))).toContainEqual(
      expect.stringMatching(/\.png$/),
    );
    expect(project.git("status", "--short")).toBe("");
  },
);

test(
  "app refines while scores rise, pivots from the best round, and ends on the best",
  { tags: ["peers"] },
  async () => {
    const scores = [4, 6, 5, 3];
    const rounds = scores.flatMap((score, index) => [
      [
        `rounds#${index + 1}/build`,
        writing({ "index.html": `round ${index + 1}`, [`${index + 1}.txt`]: "mine", ...SERVER }),
      ],
      [`rounds#${index + 1}/evaluate`, pretending(evaluation(score))],
    ]);
    const { project, run, brief } = withoutChromium(Object.fromEntries(rounds));
    const result = await run("app", TASK, "-i", "rounds=4", "-i", "contract=false", "-i", "skill=false");

    expect(scores.map((_, index) => result.phase(`rounds#${index + 1}/trend`).data.next)).toEqual([
      "refine",
      "refine",
      "pivot",
      "pivot",
    ]);
    expect(brief("#4/build")).toMatch(/the files are those of round 2[^]*Pivot:/);
    expect(brief("#4/build")).not.toContain("# Front-end design");
    expect(result.exitCode).toBe(1);
    expect(project.read("index.html")).toBe("round 2\n");
    expect(project.exists("3.txt")).toBe(false);
  },
  300_000,
);

test(
  "a builder cannot shrink the contract or the spec, and a criterion that is passed over is not met",
  { tags: ["peers"] },
  async () => {
    const build = writing({ "index.html": "page", ...SERVER });
    const { run, worker } = withoutChromium({
      propose: saying({ criteria: ["It has a title."] }),
      agree: saying({ agreed: false, objection: "Too easy.", criteria: ["Reload, and the count stays."] }),
      build: [also(build, { "APP_SPEC.md": "Anything.\n" }), writing({ "start.sh": "exit 1" }), build],
      evaluate: pretending(evaluation(10)),
    });
    const result = await run("app", TASK, "-i", "rounds=1");

    expect(worker.keys().filter((key) => key.endsWith("agree"))).toHaveLength(3);
    expect(result.phase("rounds#1/build").attempts).toBe(3);
    expect(result.phase("result")).toMatchObject({
      status: "failed",
      output: expect.stringContaining("Not met: Reload, and the count stays. Observed: Not tried."),
    });
  },
  300_000,
);

test("an evaluator that never opens the browser is rejected", { tags: ["peers"] }, async () => {
  const { run } = withoutChromium({
    build: writing({ "index.html": "page", ...SERVER }),
    evaluate: evaluation(10),
  });
  const result = await run("app", TASK, "-i", "contract=false");
  expect(result.phase("rounds#1/evaluate").reason).toBe("checks");
  expect(result.events("check.finished").at(-1).output).toMatch(/No screenshot was taken/);
});

test("app says what to install before it pays for anything", async () => {
  const { project } = setUp({}, {}, { config: { browser: "/no/such/chrome" } });
  const { exitCode, stderr } = await project.agent(["run", "app", TASK]);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(
    /npm install -g @playwright\/mcp@\d.*\nThe configured browser \/no\/such\/chrome was not found/,
  );
});

test("app's builder cannot break the tests that the project has", { tags: ["peers"] }, async () => {
  const { run } = withoutChromium({ build: writing({ "index.html": page(""), ...SERVER }) });
  const result = await run("app", TASK, "-i", "contract=false", "-i", "test=test ! -e index.html");
  expect(result).toMatchObject({ exitCode: 1, reason: "tests" });
});
