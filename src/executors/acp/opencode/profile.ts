// OpenCode, as `opencode acp`.
import * as z from "zod";
import type { Turn } from "../../../job/executor.ts";
import { noAnswer } from "../../failure.ts";
import type { AgentProfile } from "../profile.ts";
import { settingsIn } from "../settings-file.ts";
import { watchLeftovers } from "./leftovers.ts";
import { askUnlessDenied, chosenModel } from "./settings.ts";

/** An agent of our own, since the rules of a project's agents could let a call through unasked. */
const AGENT = "harness-kit";

const NO_MODEL =
  "opencode has no model chosen, and would send your code to a free hosted one. Give --model PROVIDER/MODEL, set `model` in opencode.json, or pick one with /models in opencode.";

export const opencode: AgentProfile = {
  program: /^opencode(-ai)?(@.*|\.exe)?$/,
  agentName: "OpenCode",
  npmPackage: "opencode-ai",
  logIn: "Run `opencode auth login`, or set a valid key for the model's provider.",
  reportsLastRequest: true,
  refusal: (cwd, model) => ((model ?? chosenModel(cwd)) ? undefined : noAnswer("auth", NO_MODEL)),
  async prepare(turn) {
    // It also turns to its free model when the chosen one is misspelt or logged out, so we always name one.
    const model = turn.model ?? chosenModel(turn.cwd);
    const leftovers = await watchLeftovers(turn.cwd);
    return {
      model,
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(settingsFor(turn, model)) },
      // Before the prompt, so that the model reads and quotes the files as they really are.
      opened: () => leftovers.restoreSettings(),
      cleanUp: (edited) => leftovers.restoreAll(edited),
    };
  },
};

const section = z.record(z.string(), z.unknown()).catch({});
const inheritedSchema = z.looseObject({ agent: section, experimental: section });

/** These go on top of the user's own settings. By itself OpenCode asks about nothing in the workspace. */
function settingsFor({ cwd, permissions }: Turn, model: string | undefined): object {
  const inherited = settingsIn(process.env.OPENCODE_CONFIG_CONTENT, inheritedSchema);
  const web = permissions.network ? {} : { webfetch: "deny", websearch: "deny", codesearch: "deny" };
  const [edit, bash] = [askUnlessDenied(cwd, "edit"), askUnlessDenied(cwd, "bash")];
  // The questions of a subagent never reach us, so it would wait for ever.
  const permission = { edit, bash, task: "deny", question: "deny", ...web };
  return {
    ...inherited,
    default_agent: AGENT,
    // A title and other small requests would go to a second model.
    agent: { ...inherited?.agent, [AGENT]: { mode: "primary", permission }, title: { disable: true } },
    small_model: model,
    share: "disabled",
    // The harness takes its own.
    snapshot: false,
    // Otherwise a refusal ends the turn with no answer.
    experimental: { ...inherited?.experimental, continue_loop_on_deny: true },
  };
}
