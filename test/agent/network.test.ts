// The built-in agent behind a proxy, through the binary. The model is scripted, and every server is on loopback.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { listen, serveMcp, startProxy } from "../support/http.ts";
import { call } from "../support/model-server.ts";
import { createMcpServer } from "../support/programs/agent-mcp-server.js";
import { packageRoot } from "../support/project.ts";
import { createJob } from "./job.ts";

const preload = (name) => ({ NODE_OPTIONS: `--import=${join(packageRoot, "test/support/programs", name)}` });
const page = (_incoming, outgoing) => outgoing.end("A page.");
const fetching = (url) => call("web_fetch", { url });

/** A job whose model is at `model.test`. */
async function jobBehindProxy(provider = "anthropic") {
  const [job, proxy] = [await createJob({}, { provider }), await startProxy()];
  const address = `${provider.toUpperCase()}_BASE_URL`;
  job.env[address] = job.env[address].replace("127.0.0.1", "model.test");
  Object.assign(job.env, preload("test-names.js"), { HTTP_PROXY: `http://user:pass@${proxy.address}` });
  return { ...job, proxy };
}

test.each(["anthropic", "openai", "deepseek"])(
  "requests to %s, to MCP servers and for pages use the proxy, except for NO_PROXY and loopback",
  async (provider) => {
    const { env, proxy, configure, results } = await jobBehindProxy(provider);
    env.no_proxy = "other.test, inside.test";
    const [port, mcpPort] = [await listen(createServer(page)), await serveMcp(createMcpServer)];
    configure({
      mcp: { calc: { url: `http://mcp.test:${mcpPort}/`, headers: { authorization: "Bearer dummy" } } },
    });
    const hosts = ["web.test", "wiki.inside.test", "localhost", "127.0.0.1"];
    const told = await results(
      { network: true, mcp: ["calc"] },
      call("mcp__calc__add", { a: 2, b: 3 }),
      ...hosts.map((host) => fetching(`http://${host}:${port}/`)),
    );
    expect(told).toEqual(["5", ...hosts.map(() => "A page.")]);
    proxy.seen.delete("GET mcp.test");
    expect(proxy.seen).toEqual(new Set(["GET web.test", "POST mcp.test", "POST model.test"]));
  },
);

test("HTTPS goes through a tunnel, and a proxy's refusal is named", { tags: ["openssl"] }, async () => {
  const { project, env, proxy, results } = await jobBehindProxy();
  const [key, cert] = [join(project.scratch, "key.pem"), join(project.scratch, "cert.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=web.test -addext subjectAltName=DNS:web.test";
  await project.exec("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
  const port = await listen(createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, page));
  const fetched = () => results({ network: true }, fetching(`https://web.test:${port}/`));

  Object.assign(env, { NODE_EXTRA_CA_CERTS: cert, https_proxy: `user:pass@${proxy.address}` });
  expect(await fetched()).toEqual(["A page."]);
  expect(proxy.seen).toContain("CONNECT web.test");

  env.https_proxy = proxy.address;
  expect(await fetched()).toEqual([expect.stringMatching(/Proxy.*407/)]);
});

test("NO_PROXY=* turns the proxy off, and a proxy that is no address is named without its password", async () => {
  const { model, env, proxy, run } = await jobBehindProxy();
  model.script("Done.");
  env.NO_PROXY = "*";
  expect(await run()).toMatchObject({ status: "accepted" });
  expect(proxy.seen.size).toBe(0);

  Object.assign(env, { NO_PROXY: "", HTTP_PROXY: "http://user:pass@no address" });
  const { message, stderr } = await run();
  expect(message).toContain("HTTP_PROXY");
  expect(message + stderr).not.toContain("user:pass");
});

test.each([
  ["directly", () => createJob()],
  ["through a proxy", () => jobBehindProxy()],
])(
  "a model that is reached %s may be silent for over five minutes, if stallTimeout allows it",
  async (_how, create) => {
    const { model, env, run } = await create();
    env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ""} ${preload("hasty-http-clock.js").NODE_OPTIONS}`;
    model.script(() => sleep(3000, "Done."));
    expect(await run({ stallTimeout: "2h" })).toMatchObject({ status: "accepted" });
    expect(model.requests).toHaveLength(1);
  },
);
