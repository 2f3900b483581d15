import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";
import { peerPath } from "./programs.ts";

/** What every scripted reply reports as its usage. */
const STEP_USAGE = { input_tokens: 1000, output_tokens: 50 };

/**
 * Puts the real `claude` and `codex` on the project's PATH, each talking to its own scripted model on
 * loopback with a dummy key. No real model is involved.
 *
 *     const { claude } = await installRealWorkers(project);
 *     claude.script(writes("src/a.ts", "new\n"), runs("npm test"), `Fixed.\n${block([…])}`);
 *
 * Each request to the model takes the next step. A string is a final answer.
 */
export async function installRealWorkers(project) {
  const [claude, codex] = await Promise.all(["claude", "codex"].map((name) => scriptedModel(name, project)));
  for (const name of ["claude", "codex"]) {
    symlinkSync(peerPath(`.bin/${name}`), join(project.bin, name));
  }

  /** Settings that keep codex on loopback. A hermetic codex ignores its file and needs them as arguments. */
  const codexSettings = [
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${codex.url}/v1",env_key="MOCK_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}`,
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    'otel.metrics_exporter="none"',
    'web_search="disabled"',
    'cli_auth_credentials_store="file"',
    ...["plugins", "remote_plugin", "apps", "daemon_auto_start", "daemon_updates"].map(
      (feature) => `features.${feature}=false`,
    ),
  ];
  const codexHome = join(project.env.HOME, ".codex");
  mkdirSync(codexHome);
  writeFileSync(join(codexHome, "config.toml"), `${codexSettings.join("\n")}\n`);

  Object.assign(project.env, {
    ANTHROPIC_BASE_URL: claude.url,
    ANTHROPIC_API_KEY: "dummy-anthropic-key",
    CLAUDE_CONFIG_DIR: join(project.env.HOME, ".claude"),
    CLAUDE_CODE_TMPDIR: project.env.TMPDIR,
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
    CODEX_HOME: codexHome,
    MOCK_KEY: "dummy-codex-key",
    // Should a test undo the settings above, the request ends at the scripted server.
    HTTPS_PROXY: codex.url,
    NO_PROXY: "127.0.0.1",
  });
  return { claude, codex: { ...codex, settings: codexSettings } };
}

export async function scriptedModel(worker, project) {
  const steps = [];
  const requests = [];
  const server = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 4096 });
  const { promise: testEnded, resolve: endTest } = deferred();
  server.on({ predicate: () => true }, async (request) => {
    requests.push(request);
    let step = steps.shift() ?? fails(400, "The script has no more steps.");
    while (typeof step === "function") step = await step({ worker, root: project.root, request, testEnded });
    return { usage: STEP_USAGE, ...(typeof step === "string" ? { content: step } : step) };
  });
  server.mount("/v1", {
    async handleRequest(request, response) {
      if (request.method !== "POST" || !steps[0]?.raw) return false;
      const { status, headers, body } = steps.shift().raw;
      request.resume();
      response.writeHead(status, headers).end(body);
      return true;
    },
  });
  const url = await server.start();
  onTestFinished(() => {
    endTest();
    return server.stop();
  });

  const textsOf = (role, request) =>
    request.messages
      .filter((message) => message.role === role)
      .map(({ content }) => (Array.isArray(content) ? content.map((part) => part.text).join("\n") : content));
  return {
    url,
    /** Adds steps. A step may also be a function of `{ worker, root, request }` that returns one. */
    script: (...more) => void steps.push(...more),
    /** Every request so far, in the shape of a chat completion. */
    requests,
    /** The user messages of the latest request. */
    prompts: () => textsOf("user", requests.at(-1)),
    /** The tool results of the latest request. */
    toolResults: () => textsOf("tool", requests.at(-1)),
  };
}

function deferred() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}

/** The model calls a tool by the worker's own name for it. */
export const calls = (name, input) => ({ toolCalls: [{ name, arguments: JSON.stringify(input) }] });

/** The model runs a shell command. */
export const runs =
  (command) =>
  ({ worker }) =>
    ({
      claude: calls("Bash", { command }),
      codex: calls("exec_command", { cmd: command }),
      gemini: calls("run_shell_command", { command }),
      opencode: calls("bash", { command, description: "Scripted." }),
    })[worker];

/** The model creates or replaces a file with the worker's editing tool. `content` ends with a newline. */
export const writes =
  (path, content) =>
  ({ worker }) => {
    if (worker === "claude") return calls("Write", { file_path: path, content });
    if (worker === "gemini") return calls("write_file", { file_path: path, content });
    if (worker === "opencode") return calls("write", { filePath: path, content });
    const added = content.replace(/^(?=.*\n)/gm, "+");
    return runs(
      `apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: ${path}\n${added}*** End Patch\nPATCH`,
    );
  };

/** The model's server answers with an HTTP error. */
export const fails = (status, message = `scripted ${status}`, rest = {}) => ({
  status,
  error: { message, ...rest },
});

/** The model's server sends exactly this, for what aimock cannot say. The request is not recorded. */
export const sends = (status, headers, body) => ({ raw: { status, headers, body } });

/** The model calls a tool of an MCP server. codex expects the server's name in a field that aimock lacks. */
export function callsMcp(worker, server, name, input) {
  if (worker === "claude") return calls(`mcp__${server}__${name}`, input);
  if (worker === "gemini") return calls(`mcp_${server}_${name}`, input);
  if (worker === "opencode") return calls(`${server}_${name}`, input);
  const call = { call_id: "call_mcp", namespace: `mcp__${server}`, name, arguments: JSON.stringify(input) };
  const events = [
    { type: "response.output_item.done", item: { type: "function_call", ...call } },
    { type: "response.completed", response: { id: "resp_mcp" } },
  ];
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  return sends(200, { "content-type": "text/event-stream" }, body);
}

/** The model's server accepts the request and never answers. */
export const stalls = ({ testEnded }) => testEnded.then(() => "Too late.");
