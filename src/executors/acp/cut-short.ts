// The ways in which a launch is cut short. Each is thrown through the request that is being waited for.
import type { NoAnswer } from "../../job/executor.ts";
import type { AgentProfile } from "./profile.ts";

/** The agent did something that ends its turn. The message follows the agent's name in a sentence. */
export class Breach extends Error {}

/** Far beyond any honest turn. Past one of these, the agent is stopped before it fills the memory or the journal. */
export const MOST_IN_A_TURN = { characters: 4 * 1024 * 1024, toolCalls: 10_000, requests: 20_000 };

/** The agent ended, or was stopped, before it answered a request. */
export class Disconnected extends Error {}

/** The agent was silent for too long. */
export class Silent extends Error {
  readonly failure: NoAnswer;
  constructor(failure: NoAnswer) {
    super(failure.message);
    this.failure = failure;
  }
}

/** The greeting shows an agent that its command did not. It must be started again, with its own profile. */
export class Recognised extends Error {
  readonly profile: AgentProfile;
  constructor(profile: AgentProfile) {
    super();
    this.profile = profile;
  }
}
