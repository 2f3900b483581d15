import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { startModelServer } from "../support/model-server.ts";
import { peerPath } from "../support/programs.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { openTerminal } from "../support/terminal.ts";

const PATIENCE = { timeout: 90_000, interval: 100 };

/**
 * A project whose `flow.yaml` has these phases, and the real PI with this package installed in it. PI's model
 * is scripted, on loopback.
 */
export async function piProject(phases, rest = {}) {
  const project = createProject({
    "src/a.js": "broken\n",
    "notes.md": "notes\n",
    "flow.yaml": stringify({ ...rest, phases }),
  });
  const pi = peerPath(".bin/pi");
  const model = await startModelServer();
  const home = join(project.env.HOME, ".pi/agent");
  mkdirSync(home, { recursive: true });
  const cost = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
  const provider = { baseUrl: `${model.url}/ollama/v1`, api: "openai-completions", apiKey: "dummy" };
  const files = {
    "models.json": { providers: { scripted: { ...provider, models: [{ id: "script", cost }] } } },
    "settings.json": {
      packages: [packageRoot],
      defaultProvider: "scripted",
      defaultModel: "script",
      retry: { baseDelayMs: 50, provider: { maxRetries: 0 } },
    },
  };
  for (const [name, value] of Object.entries(files)) writeFileSync(join(home, name), JSON.stringify(value));
  Object.assign(project.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" });

  /** PI with a person at it, played through its RPC mode. `answers` go to its dialogs, in order. */
  function attend(...answers) {
    const child = execa(pi, ["--no-session", "--mode", "rpc"], {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
      reject: false,
    });
    const send = (command) => void child.stdin.write(`${JSON.stringify(command)}\n`);
    const [dialogs, notices] = [[], []];
    let state;
    const reading = (async () => {
      for await (const line of child) {
        const { type, id, method, title, message, command, data } = JSON.parse(line);
        if (command === "get_state") state = data;
        if (type !== "extension_ui_request") continue;
        if (method === "notify") notices.push(message);
        if (method !== "select" && method !== "input") continue;
        dialogs.push(title);
        send({ type: "extension_ui_response", id, value: answers.shift() });
      }
    })();
    const end = (signal) => (child.kill(signal), reading);
    onTestFinished(() => end("SIGKILL"));
    return {
      dialogs,
      send,
      end,
      say: (message) => send({ type: "prompt", message }),
      /** PI shows what an extension says of an answer before its turn has ended. */
      async idle() {
        state = undefined;
        await vi.waitFor(() => {
          send({ type: "get_state" });
          expect(state?.isStreaming).toBe(false);
        }, PATIENCE);
      },
      /** Waits for a notice, and forgets it and those before it. */
      async told(pattern) {
        await vi.waitFor(() => expect(notices.join("\n")).toMatch(pattern), PATIENCE);
        notices.length = 0;
      },
    };
  }

  return {
    project,
    model,
    attend,
    inTerminal: () => openTerminal(project, [], { shell: `${pi} --no-session`, columns: 100, rows: 50 }),
    print: (text) => project.exec(pi, ["--no-session", "-p", text]),
    asked: (times) => vi.waitFor(() => expect(model.requests).toHaveLength(times), PATIENCE),
  };
}
