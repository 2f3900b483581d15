/** The agent did something that ends its turn. The message follows the agent's name in a sentence. */
export class Breach extends Error {}

/** Far beyond any honest turn. Past one of these, the agent is stopped before it fills the memory or the journal. */
export const MOST_IN_A_TURN = { characters: 4 * 1024 * 1024, toolCalls: 10_000, requests: 20_000 };
