// Project rules, skills, memory and MCP servers, through the binary. The model is scripted.
import { join } from "node:path";
import { fromJsonSchema } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { serveMcp } from "../support/http.ts";
import { call } from "../support/model-server.ts";
import { isRunning } from "../support/processes.ts";
import { createMcpServer } from "../support/programs/agent-mcp-server.js";
import { fact, packageRoot } from "../support/project.ts";
import { createJob } from "./job.ts";

const containing = (text) => expect.stringContaining(text);

test.each([
  [{ "AGENTS.md": "Use tabs.", "CLAUDE.md": "Use spaces." }, "AGENTS.md\n\nUse tabs.\n\nBe kind."],
  [{ "CLAUDE.md": Buffer.from("\uFEFFUse spaces.\r\n", "utf16le") }, "CLAUDE.md\n\nUse spaces.\n\nBe kind."],
])("the project's rules and the job's system text end the system prompt (%#)", async (files, ending) => {
  const { model, run } = await createJob(files);
  model.script("Done.");
  await run({ system: "Be kind." });
  expect(model.requests[0].system.slice(-ending.length)).toBe(ending);
});

describe("skills", () => {
  const skill = (name, description) =>
    `---\nname: ${name}\ndescription: ${description}\n---\nBody of ${name}.\n`;

  test("are disclosed in three steps, and the project's win over the user's", async () => {
    const { project, model, results } = await createJob({
      ".harness-kit/skills/release/SKILL.md": `\uFEFF${skill("release", "Cuts a release").replaceAll("\n", "\r\n")}`,
      ".harness-kit/skills/release/notes/steps.md": "Tag it.",
      ".claude/skills/manual/SKILL.md": skill("manual", "By hand\ndisable-model-invocation: true"),
    });
    project.write({
      "../home/.agents/skills/release/SKILL.md": skill("release", "The user's"),
      "../home/.config/harness-kit/skills/tea/SKILL.md": skill("tea", "Makes tea"),
    });
    const load = (name, file) => call("skill", { name, file });

    expect(
      await results(
        {},
        load("release"),
        load("release", "notes/steps.md"),
        load("tea"),
        load("tea", "../../../../.agents/skills/release/SKILL.md"),
        load("manual"),
      ),
    ).toEqual([
      expect.stringMatching(/^Body of release\.\n.*notes\/steps\.md/s),
      "Tag it.",
      "Body of tea.",
      containing("outside the skill's folder"),
      containing("You have: release, tea."),
    ]);
    expect(model.requests[0].system).toMatch(/\n- release: Cuts a release\n- tea: Makes tea$/);
  });

  test("that are broken are named, and the job goes on", async () => {
    const { model, run } = await createJob({
      ".agents/skills/colon/SKILL.md": skill("colon", "a: b: c"),
      ".agents/skills/bare/SKILL.md": "No header.",
    });
    model.script("Done.");
    const report = await run();
    expect(report.status).toBe("accepted");
    expect(report.eventsOf("worker.notice").map(({ text }) => text)).toEqual([
      expect.stringMatching(/bare was left out.*description/),
      expect.stringMatching(/colon was left out.*line 2/),
    ]);
  });
});

describe("memory", () => {
  const note = (facts, name = "counting") =>
    call("remember", { name, text: "Numbers are spelled out.", facts });
  const recall = call("recall", { query: "how are NUMBERS written" });

  test("a note is saved once its job is accepted, and says so when it has gone stale", async () => {
    const { project, model, results } = await createJob();
    const [, pending] = await results({ write: ["**"] }, note([fact("a.txt", 2, "two")]), recall);
    expect(pending).toBe("## counting (its facts hold)\nNumbers are spelled out.\n- a.txt:2 holds");
    expect(project.read(".harness-kit/memory/counting.md")).toContain("Numbers are spelled out.");

    project.write({ "a.txt": "zero\none\ntwo\n" });
    expect(await results({}, recall)).toEqual([expect.stringMatching(/its facts hold.*moved to a.txt:3/s)]);
    expect(model.requests.at(-1).system).toContain("Search them with recall");
    project.write({ "a.txt": "1\n2\n" });
    expect(await results({}, recall)).toEqual([expect.stringMatching(/STALE.*no longer holds/s)]);
  });

  test("a note with a false fact, a bad name or a failed job is not saved", async () => {
    const { project, model, results, run } = await createJob();
    expect(await results({}, note([fact("a.txt", 2, "three")]), note([], "../config"))).toEqual([
      containing("not kept"),
      containing("lower-case"),
    ]);
    model.script(note([]), "Done.");
    expect((await run({ checks: ["false"] })).status).toBe("failed");
    expect(project.exists(".harness-kit")).toBe(false);
  });

  test("a note that a person wrote is found, and marked unverified", async () => {
    const { results } = await createJob({
      ".harness-kit/memory/plain.md": "Numbers matter.\n",
      ".harness-kit/memory/broken.md": "---\nfacts: [\n---\nCats.\n",
    });
    expect(
      await results({}, recall, call("recall", { query: "cats" }), call("recall", { query: "" })),
    ).toEqual([
      "## plain (unverified: it has no facts)\nNumbers matter.",
      containing("its facts cannot be read"),
      "The notes are: broken, plain.",
    ]);
  });
});

describe("MCP", () => {
  const command = ["node", join(packageRoot, "test/support/programs/agent-mcp-server.js")];

  test("a stdio server's tools work, it sees no model key, and nothing outlives the turn", async () => {
    const { model, configure, run } = await createJob();
    configure({ mcp: { calc: { command, env: { OWN: "given" } }, unused: { command: ["false"] } } });
    model.script(
      call("mcp__calc__add", { a: 2, b: 3 }),
      call("mcp__calc__env"),
      ({ tools }) => call(tools.find((name) => /^mcp__calc__go_wrong_\w{6}$/.test(name))),
      call("mcp__calc__spawn"),
      "Done.",
    );
    const report = await run({ mcp: ["calc"] });

    const [, sum, variables, wrong, pid] = model.requests.map(({ last }) => last);
    expect([sum, wrong]).toEqual(["5", "It went wrong."]);
    expect(report.eventsOf("tool.finished").map(({ ok }) => ok)).toEqual([true, true, false, true]);
    expect(JSON.parse(variables).OWN).toBe("given");
    expect(variables).not.toContain("dummy");
    expect(isRunning(Number(pid))).toBe(false);
  });

  test("an HTTP server gets its headers", async () => {
    const port = await serveMcp(createMcpServer);
    const { configure, results } = await createJob();
    configure({
      mcp: {
        calc: {
          url: `http://127.0.0.1:${port}/`,
          headers: { authorization: "Bearer dummy" },
        },
      },
    });
    expect(await results({ mcp: ["calc"] }, call("mcp__calc__add", { a: 2, b: 3 }))).toEqual(["5"]);
  });

  test("a tool with a choice at the top of its schema is offered as one object, and can be called", async () => {
    const byId = { properties: { by: { const: "id" }, id: { type: "number" } }, required: ["id"] };
    const byName = { properties: { by: { const: "name" }, name: { type: "string" } }, required: ["name"] };
    const schema = { type: "object", oneOf: [byId, { $ref: "#/$defs/byName" }], $defs: { byName } };
    const port = await serveMcp(() => {
      const server = createMcpServer();
      server.registerTool("find", { inputSchema: fromJsonSchema(schema) }, ({ name }) => ({
        content: [{ type: "text", text: `Found ${name}.` }],
      }));
      return server;
    });
    const { model, configure, results } = await createJob();
    configure({
      mcp: { db: { url: `http://127.0.0.1:${port}/`, headers: { authorization: "Bearer dummy" } } },
    });
    expect(await results({ mcp: ["db"] }, call("mcp__db__find", { name: "Ada" }))).toEqual(["Found Ada."]);
    expect(model.requests[0].body.tools.find(({ name }) => name === "mcp__db__find").input_schema).toEqual({
      type: "object",
      description: containing('"required":["id"]'),
      properties: {
        by: { anyOf: [{ const: "id" }, { const: "name" }] },
        id: { type: "number" },
        name: { type: "string" },
      },
      $defs: { byName },
    });
  });

  test.each([
    [["sh", "-c", "echo no licence >&2"], "no licence"],
    [["no-such-server"], "ENOENT"],
  ])("a server that does not start fails the job before the model is paid: %j", async (broken, cause) => {
    const { model, configure, run } = await createJob();
    configure({ mcp: { calc: { command: broken } } });
    expect((await run({ mcp: ["calc"] })).message).toMatch(new RegExp(`"calc" did not start.*${cause}`));
    expect(model.requests).toEqual([]);
  });
});
