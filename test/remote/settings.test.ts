import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createSecureServer } from "node:http2";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { peerPath } from "../support/programs.ts";
import { createProject } from "../support/project.ts";
import { runJson, workflowFile } from "../support/scripted.ts";
import { startTemporal } from "../support/temporal.js";
import { createFleet, rewrites, useTemporal } from "./fleet.ts";

/** The development server has no TLS and no keys. This front demands a client certificate and notes each key. */
async function startFront(upstream, { cert, key }) {
  const keys = new Set();
  const behind = connect(`http://${upstream}`).on("error", () => {});
  const front = createSecureServer({ cert, key, ca: cert, requestCert: true });
  front.on("stream", (stream, headers) => {
    keys.add(headers.authorization);
    const call = behind.request({ ...headers, ":scheme": "http" });
    let trailers = {};
    stream
      .on("error", () => {})
      .on("close", () => call.close())
      .pipe(call);
    stream.on("wantTrailers", () => stream.sendTrailers(trailers));
    call.on("error", () => stream.close()).on("trailers", (received) => (trailers = received));
    call.on("response", (response) => {
      if (stream.closed) return;
      const isWhole = "grpc-status" in response;
      stream.respond(response, { endStream: isWhole, waitForTrailers: !isWhole });
      if (!isWhole) call.pipe(stream);
    });
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    behind.destroy();
    front.close();
  });
  return { address: `127.0.0.1:${front.address().port}`, keys };
}

async function expectRefusal(project, args, message, env = {}) {
  const { exitCode, stderr } = await project.agent(args, { env });
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
  expect(existsSync(join(project.env.HARNESS_HOME, "runs"))).toBe(false);
}

describe("settings that are refused before anything runs", () => {
  const remote = ["--temporal", "127.0.0.1:0", "--git-remote"];
  test.for([
    [["dispatch", "Go.", ...remote, "."], /npm install @temporalio\/client@\d/],
    [["worker", ...remote, "."], /npm install @temporalio\/worker@\d/],
    [["run", "app", "A counter", ...remote, "."], /app .*remote.* evaluate .*folders\.run/],
    [["worker"], /needs --temporal ADDRESS/],
    [["dispatch", "Go.", "--temporal", "127.0.0.1:0"], /Add --git-remote URL/],
    [["dispatch", "Go.", "--git-remote", "."], /goes with --temporal/],
    [["dispatch", "Go.", "--temporal", "http://127.0.0.1:0"], /is HOST:PORT/],
    [
      ["dispatch", "Go.", ...remote, "https://me:secret@127.0.0.1:0/a.git"],
      /^(?!.*secret).*holds a password/,
    ],
  ])("%j", ([args, message]) => expectRefusal(createProject(), args, message));

  test("a job that needs a file beside a workflow which does not travel", async () => {
    const project = createProject();
    const job = { name: "job", prompt: "Go.", checks: [["node", "{{ folders.workflow }}/check.mjs"]] };
    const file = workflowFile(project, [{ name: "group", phases: [job] }]);
    await expectRefusal(project, ["run", file, ...remote, "."], /its job job uses folders\.workflow/);
  });
});

describe("the connection", { tags: ["peers", "temporal", "openssl"] }, () => {
  const server = useTemporal("--namespace", "team");

  test("the configuration alone gives the address, namespace, queue, TLS and a remote's name", async () => {
    const { scratch } = createProject();
    const [cert, key] = [join(scratch, "cert.pem"), join(scratch, "key.pem")];
    const subject = [
      "-subj",
      "/CN=temporal.test",
      "-addext",
      "subjectAltName=DNS:temporal.test",
      "-addext",
      "basicConstraints=CA:FALSE",
    ];
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-out", cert, "-keyout", key, ...subject],
      { stdio: "pipe" },
    );
    const front = await startFront(server.address, { cert: readFileSync(cert), key: readFileSync(key) });
    const temporal = {
      address: front.address,
      namespace: "team",
      tls: { ca: cert, cert, key, serverName: "temporal.test" },
    };
    const { project, bare, addWorker } = createFleet(server, { temporal, config: { gitRemote: "origin" } });
    project.git("remote", "add", "origin", bare);

    const turn = rewrites("src/a.js", "new", { run: 'test -z "$TEMPORAL_API_KEY"' });
    await addWorker({ dispatch: turn }, { args: [], env: { TEMPORAL_API_KEY: "the-workers-key" } });
    const run = await runJson(project, ["dispatch", "Go.", "--write", "src/**"], {
      env: { TEMPORAL_API_KEY: "the-runs-key" },
    });
    expect(run.status, run.stderr).toBe("accepted");
    expect(front.keys).toEqual(new Set(["Bearer the-workers-key", "Bearer the-runs-key"]));
  });

  test("an unknown namespace or git remote is named, on both sides", async () => {
    const { project, flags } = createFleet(server, { temporal: { namespace: "missing" } });
    for (const command of [["dispatch", "Go."], ["worker"]]) {
      await expectRefusal(project, [...command, ...flags], /Cannot use Temporal at .*missing.*not found/i);
      await expectRefusal(
        project,
        [...command, ...flags, "--git-remote", "../none.git"],
        /git remote \.\.\/none\.git/,
      );
    }
  });

  test("a server without standalone activities is named, and so is one that has stopped", async () => {
    const old = await startTemporal(["--dynamic-config-value", "activity.enableStandalone=false"]);
    onTestFinished(() => old.stop());
    const project = createProject();
    const args = ["dispatch", "Go.", "--temporal", old.address, "--git-remote", "."];
    await expectRefusal(project, args, /standalone activities/, { NODE_PATH: peerPath() });
    await old.stop();
    await expectRefusal(project, args, /Cannot use Temporal at 127\.0\.0\.1/, { NODE_PATH: peerPath() });
  });
});
