import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { peerPath } from "./programs.ts";
import { scriptedModel } from "./real-workers.ts";

export const OPENCODE_MODEL = "anthropic/claude-sonnet-4-5";

/** Each keeps its agent on loopback. `settings` goes on top of those in the scratch home. */
const SET_UP = {
  gemini(project, url, settings) {
    const own = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, maxAttempts: 1 },
    };
    project.write({ "../home/.gemini/settings.json": JSON.stringify({ ...own, ...settings }) });
    return {
      GEMINI_API_KEY: "dummy-gemini-key",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_MODEL: "gemini-2.5-pro",
    };
  },
  opencode(project, url, settings) {
    const options = { baseURL: `${url}/v1` };
    // `opencode` is the provider of its free models, so that a request for one of those would be seen.
    const own = { model: OPENCODE_MODEL, provider: { anthropic: { options }, opencode: { options } } };
    project.write({ "../home/.config/opencode/opencode.json": JSON.stringify({ ...own, ...settings }) });
    const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    return {
      ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      ANTHROPIC_API_KEY: "dummy-anthropic-key",
      npm_config_offline: "true",
    };
  },
};

/**
 * Puts the real Gemini CLI or OpenCode on the project's PATH, talking to a scripted model on loopback with a
 * dummy key. No real model is involved. The result and its steps are those of `real-workers.ts`.
 */
export async function installRealAgent(project, name, settings = {}) {
  const model = await scriptedModel(name, project);
  symlinkSync(peerPath(`.bin/${name}`), join(project.bin, name));
  // Should a test undo the settings, the request ends at the scripted server.
  const proxy = { HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1,localhost" };
  Object.assign(project.env, SET_UP[name](project, model.url, settings), proxy);
  return model;
}
