// An MCP server on standard input and output, whose instructions to the model are its argument.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const server = new McpServer({ name: "instructor", version: "1.0.0" }, { instructions: process.argv[2] });
server.registerTool("nothing", {}, () => ({ content: [] }));
await server.connect(new StdioServerTransport());
