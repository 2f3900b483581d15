// Servers on loopback, which close when the test ends.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";

/** Gives its port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}

/** A real MCP server over HTTP, which wants the header `authorization: Bearer dummy`. Gives its port. */
export function serveMcp(createMcpServer) {
  const handler = createMcpHandler(createMcpServer);
  return listen(
    createServer(async (incoming, outgoing) => {
      const { method, headers } = incoming;
      if (headers.authorization !== "Bearer dummy") return outgoing.writeHead(401).end();
      const body = method === "POST" ? await buffer(incoming) : undefined;
      const response = await handler.fetch(new Request(`http://${headers.host}/`, { method, headers, body }));
      Readable.from(response.body ?? []).pipe(
        outgoing.writeHead(response.status, Object.fromEntries(response.headers)),
      );
    }),
  );
}

/** A proxy that wants the login `user:pass`, and takes every host for loopback. `seen` has "METHOD host" of each request. */
export async function startProxy() {
  const seen = new Set();
  const isLoggedIn = ({ headers }) => headers["proxy-authorization"] === `Basic ${btoa("user:pass")}`;
  const server = createServer((incoming, outgoing) => {
    if (!isLoggedIn(incoming)) return outgoing.writeHead(407).end();
    const { method, headers } = incoming;
    const { hostname, port, pathname: path } = new URL(incoming.url);
    seen.add(`${method} ${hostname}`);
    const onward = request({ host: "127.0.0.1", port, path, method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  server.on("connect", (incoming, socket) => {
    socket.on("error", () => {});
    if (!isLoggedIn(incoming)) return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    const [host, port] = incoming.url.split(":");
    seen.add(`CONNECT ${host}`);
    const onward = connect(port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket
      .pipe(onward)
      .on("error", () => socket.destroy())
      .pipe(socket);
  });
  return { seen, address: `127.0.0.1:${await listen(server)}` };
}
