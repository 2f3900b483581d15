// Plays the part of claude or codex towards `harness-agent hook`, with the events that they send.
import { expect } from "vitest";

/** Each reply is the hook's JSON, or "silent". */
export function conversationIn(project, { cli = "claude", session = "one", env = {}, ...common } = {}) {
  let turn = 0;
  const input = (event) =>
    JSON.stringify({
      session_id: session,
      cwd: project.root,
      [cli === "claude" ? "prompt_id" : "turn_id"]: `${session}-${turn}`,
      ...common,
      ...event,
    });
  async function send(event) {
    const { exitCode, stdout, stderr } = await project.agent(["hook"], {
      input: input(event),
      env,
      cwd: project.scratch,
    });
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
    return stdout === "" ? "silent" : JSON.parse(stdout);
  }
  const promptAgain = (prompt = "Go on.") => send({ hook_event_name: "UserPromptSubmit", prompt });
  const stopEvent = (rest) => ({
    hook_event_name: "Stop",
    last_assistant_message: "Done.",
    stop_hook_active: false,
    ...rest,
  });
  return {
    prompt(text = "Work.") {
      turn += 1;
      return promptAgain(text);
    },
    /** A message that is typed during the turn. */
    promptAgain,
    stop: (rest = {}) => send(stopEvent(rest)),
    stopAgain: (rest = {}) => send(stopEvent({ stop_hook_active: true, ...rest })),
    /** A Stop, as the process that handles it. */
    startStop: () => project.agent(["hook"], { input: input(stopEvent()), env }),
  };
}

const mentioning = (parts) =>
  expect.toSatisfy((text) => parts.every((part) => text?.includes(part)), parts.join(", "));

export const sentBack = (...parts) => ({ decision: "block", reason: mentioning(parts) });
export const ended = (...parts) => ({ systemMessage: mentioning(parts) });

/** The turns of a conversation, as its receipt has them. */
export const phasesOf = async (project, ...run) =>
  JSON.parse((await project.agent(["report", ...run, "--format", "json"])).stdout).phases;
