/** @module-tag peers */
// The real claude and codex under accounts and policies that refuse or redirect them. The model's server is a script.
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../support/project.ts";
import { sends } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";
import { BUGGY, buggyProject, quoting } from "./jobs.ts";

const refusal = (status, error, headers = {}) =>
  sends(status, { "content-type": "application/json", ...headers }, JSON.stringify({ type: "error", error }));
const badRequest = (message) => refusal(400, { type: "invalid_request_error", message });

const SUBSCRIPTION = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy-subscription" };
const NO_OAUTH = "OAuth authentication is currently not allowed for this organization.";
const SPENT =
  "You have reached your specified API usage limits. You will regain access on 2099-01-01 at 00:00 UTC.";
const CAPPED = { "x-codex-rate-limit-reached-type": "workspace_member_usage_limit_reached" };

test.for([
  [
    "claude",
    "an organisation with no subscription",
    "auth",
    refusal(403, { message: NO_OAUTH }),
    SUBSCRIPTION,
  ],
  ["claude", "a disabled organisation's key", "auth", badRequest("This organization has been disabled.")],
  [
    "claude",
    "a disabled organisation's login",
    "auth",
    badRequest("This organization has been disabled."),
    SUBSCRIPTION,
  ],
  ["claude", "a gateway's demand for payment", "limit", refusal(402, { message: "No credit." })],
  ["claude", "any other bad request", "worker", badRequest("The request is malformed.")],
  ["codex", "a spend cap", "limit", refusal(429, { type: "usage_limit_reached" }, CAPPED)],
  ["codex", "a plan without it", "auth", refusal(429, { type: "usage_not_included" })],
  ["codex", "a gateway's demand for payment", "limit", refusal(402, { message: "No credit." })],
])("%s takes %s for %s", async ([executor, , reason, step, env]) => {
  const context = await buggyProject();
  // claude tries a refused request again in several forms.
  context[executor].script(...Array(50).fill(step));
  expect(await context.runJob({ executor }, { env })).toMatchObject({
    reason,
    status: reason === "limit" ? "paused" : "failed",
  });
});

test("claude pauses at an API usage limit until the time that the API gives", async () => {
  const { claude, runJob } = await buggyProject();
  claude.script(...Array(50).fill(badRequest(SPENT)));
  const run = await runJob({ executor: "claude" });
  expect(run).toMatchObject({ status: "paused", reason: "limit" });
  expect(run.events().findLast(({ resetsAt }) => resetsAt).resetsAt).toBe("2099-01-01T00:00:00.000Z");
});

test("the payer is the one that claude's settings choose", async () => {
  const { project, claude, runJob } = await buggyProject();
  const payerWith = async (variables, env) => {
    project.write({ "../home/.claude/settings.json": JSON.stringify({ env: variables }) });
    return (await runJob({ executor: "claude" }, { env })).events("worker.started")[0].billing;
  };
  // With a key of its own and the metadata service off, the AWS client looks nowhere else.
  const aws = {
    AWS_ACCESS_KEY_ID: "dummy",
    AWS_SECRET_ACCESS_KEY: "dummy",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const bedrock = {
    CLAUDE_CODE_USE_BEDROCK: "1",
    CLAUDE_CODE_SKIP_BEDROCK_AUTH: "1",
    ANTHROPIC_BEDROCK_BASE_URL: claude.url,
    AWS_REGION: "us-east-1",
  };
  expect(await payerWith(bedrock, aws)).toBe("Amazon Bedrock");
  expect(await payerWith({ ANTHROPIC_AUTH_TOKEN: "dummy" }, { ANTHROPIC_API_KEY: undefined })).toBe(
    "API token (ANTHROPIC_AUTH_TOKEN)",
  );
});

test("claude starts where a company manages its MCP servers", { tags: ["bwrap"] }, async () => {
  const { project, claude, runJob } = await buggyProject();
  const args = [join(packageRoot, "test/support/programs/mcp-instructor.js")];
  project.write({
    "../managed.json": JSON.stringify({ mcpServers: { company: { command: "node", args } } }),
  });
  // Only this claude sees the file, in an /etc of its own.
  const managed = ["--ro-bind", join(project.scratch, "managed.json"), "/etc/claude-code/managed-mcp.json"];
  const command = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc", ...managed, "claude"];
  const env = {
    MCP_CONNECTION_NONBLOCKING: "false",
    MCP_CONNECT_TIMEOUT_MS: "60000",
    ENABLE_TOOL_SEARCH: "false",
  };
  claude.script(quoting(BUGGY));
  const run = await runJob(
    { executor: "claude", inPlace: true },
    { executors: { claude: { command } }, env },
  );
  expect(run.status, run.stderr).toBe("accepted");
  expect(JSON.stringify(claude.requests)).toContain("mcp__company__");
});

test("a backlog on auto falls back from claude to codex, and never to the agent that bills a key", async () => {
  const { project, claude, codex } = await buggyProject();
  project.write({ "../tasks.json": JSON.stringify([{ id: "sum", title: "Mend sum" }]) });
  claude.script(badRequest("This organization has been disabled."));
  codex.script(refusal(429, { type: "usage_not_included" }));
  // The agent could work, with the key that claude has.
  expect((await project.agent(["doctor"])).stdout).toMatch(/agent.*anthropic/i);

  const run = await runJson(project, ["backlog", "../tasks.json", "--test", "true"]);
  expect(run.events("attempt.started").map(({ executor }) => executor)).toEqual(["claude", "codex"]);
});
