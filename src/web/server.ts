import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { packageRoot } from "../paths/package-root.ts";
import { UsageError } from "../text/usage-error.ts";
import { Actions, type ActionSettings } from "./actions.ts";
import { guard } from "./guard.ts";
import { refuse } from "./respond.ts";
import { routes } from "./routes.ts";

const ASSETS = {
  "/": ["index.html", "text/html"],
  "/page.js": ["page.js", "text/javascript"],
  "/page.css": ["page.css", "text/css"],
  "/icon.svg": ["icon.svg", "image/svg+xml"],
} as const;

export interface Web {
  /** The token is in its fragment, which a browser sends to no server. */
  url: string;
  /** Returns once the work that the page began has stopped, which `signal` must have asked for. */
  close(): Promise<void>;
}

export async function startWeb({ port, ...settings }: ActionSettings & { port: number }): Promise<Web> {
  const token = randomBytes(24).toString("hex");
  const actions = new Actions(settings);
  const app = new Hono();
  guard(app, token);
  for (const [path, [file, type]] of Object.entries(ASSETS)) {
    const content = readFileSync(join(packageRoot(), "dist/web", file), "utf8");
    app.get(path, (context) => context.body(content, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }
  app.route("/api", routes(settings.root, actions));
  app.notFound((context) => context.json({ error: "There is no such route." }, 404));
  app.onError(refuse);

  // The models' libraries run in this process too, and need Node's own Request and Response.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `Cannot listen on port ${port}: ${code === "EADDRINUSE" ? "it is in use" : message}.`,
    );
  }

  // The first reading of many journals takes a while, so it is done before the address can be opened.
  await app.request("/api/inbox?limit=0", {
    headers: { host: "localhost", authorization: `Bearer ${token}` },
  });

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.address}:${bound.port}/#token=${token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await actions.stopped();
    },
  };
}
