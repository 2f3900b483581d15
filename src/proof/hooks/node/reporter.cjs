// The reporter that the preload has made. See `offerReporter`.
module.exports = globalThis[Symbol.for("harness-kit.reporter")];
