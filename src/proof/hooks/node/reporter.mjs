// The reporter that the preload has made. See `offerReporter`.
export default globalThis[Symbol.for("harness-kit.reporter")];
