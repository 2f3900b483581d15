// Every request of the built-in agent goes through here. Node's own fetch ignores the proxy variables, and ends a
// silent request after five minutes, whatever its caller would wait.
import type { Dispatcher, RequestInit as UndiciInit } from "undici";
import { TurnFailure } from "./failure.ts";

/** A proxy would take these for itself, and never reach a model or a server on this machine. */
const LOOPBACK = "localhost,127.0.0.1,[::1]";

/** Each caller has a deadline of its own. It is set on the request, since not every route takes it from the agent. */
const withoutTimeLimits: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (request, handler) =>
  dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler);

/** As in curl, the name in lower case comes first. */
const variable = (name: string): string =>
  (process.env[name.toLowerCase()] || process.env[name] || "").trim();

function proxyAddress(name: string): string {
  const written = variable(name);
  if (written === "") return "";
  const address = written.includes("://") ? written : `http://${written}`;
  // The value is not shown, since it may hold a password.
  if (URL.canParse(address)) return address;
  throw new TurnFailure("worker", `${name} must be an address such as http://proxy.example:8080.`);
}

/** It is CommonJS, so in the library's bundle its names are only on the default export. */
const loadUndici = async () => (await import("undici")).default;

async function createDispatcher(): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await loadUndici();
  const exempt = variable("NO_PROXY");
  const [httpProxy, httpsProxy] = [proxyAddress("HTTP_PROXY"), proxyAddress("HTTPS_PROXY")];
  if (exempt === "*" || !(httpProxy || httpsProxy)) return new Agent().compose(withoutTimeLimits);
  // Most proxies open a tunnel only to the port of HTTPS, so plain HTTP is handed to them as it is.
  const routes = { httpProxy, httpsProxy, noProxy: `${exempt},${LOOPBACK}`, proxyTunnel: false };
  return new EnvHttpProxyAgent(routes).compose(withoutTimeLimits);
}

let dispatcher: Promise<Dispatcher> | undefined;

/** Why a request failed is at the end of a chain of causes, behind "fetch failed". */
const firstCause = (error: unknown): unknown =>
  error instanceof Error && error.cause instanceof Error ? firstCause(error.cause) : error;

export const httpFetch: typeof fetch = async (address, init) => {
  const undici = await loadUndici();
  const options = { ...init, dispatcher: await (dispatcher ??= createDispatcher()) } as UndiciInit;
  try {
    return (await undici.fetch(address as string | URL, options)) as unknown as Response;
  } catch (error) {
    throw init?.signal?.aborted ? error : firstCause(error);
  }
};
