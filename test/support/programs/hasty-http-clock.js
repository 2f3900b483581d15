// Preloaded into a binary under test. undici, which is also Node's fetch, measures its time limits by counting the
// ticks of one timer. Here a tick takes a millisecond, so five minutes pass in about a second.
const TICK_MS = 499;

const { setTimeout: start } = globalThis;
globalThis.setTimeout = (fire, ms, ...args) => start(fire, ms === TICK_MS ? 1 : ms, ...args);
