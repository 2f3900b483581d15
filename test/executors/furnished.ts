// A project with every sort of instruction, setting and skill that claude and codex read. Each carries a mark,
// such as MARK_USER, by which a test can tell that it reached the model.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { createProject, packageRoot } from "../support/project.ts";
import { installRealWorkers } from "../support/real-workers.ts";
import { BUGGY } from "./jobs.ts";

const instructor = join(packageRoot, "test/support/programs/mcp-instructor.js");
const server = (mark) => ({ command: "node", args: [instructor, mark] });
const described = (name, mark, body = "Unused.") =>
  `---\nname: ${name}\ndescription: ${mark}\n---\n${body}\n`;
const hook = (mark) => ({ UserPromptSubmit: [{ hooks: [{ type: "command", command: `echo ${mark}` }] }] });

const claudeFiles = ({ root }) => ({
  "CLAUDE.md": "MARK_PROJECT @docs/style.md @../shared/team.md @~/mine.md\n",
  "docs/style.md": "MARK_IMPORT\n",
  "../shared/team.md": "MARK_IMPORT_BESIDE\n",
  "~/mine.md": "MARK_IMPORT_HOME\n",
  "CLAUDE.local.md": "MARK_IGNORED\n",
  "../CLAUDE.md": "MARK_ABOVE @shared/above.md\n",
  "../shared/above.md": "MARK_IMPORT_ABOVE\n",
  "src/CLAUDE.md": "MARK_NESTED\n",
  ".claude/rules/all.md": "MARK_RULE\n",
  ".claude/rules/source.md": '---\npaths: ["src/**"]\n---\nMARK_RULE_FOR_PATH\n',
  "../.claude/rules/above.md": "MARK_RULE_ABOVE\n",
  ".claude/skills/release/SKILL.md": described("release", "MARK_SKILL", "MARK_SKILL_BODY"),
  ".claude/agents/critic.md": described("critic", "MARK_SUBAGENT", "MARK_SUBAGENT_BODY"),
  ".claude/commands/tidy.md": described("tidy", "MARK_COMMAND"),
  ".claude/output-styles/terse.md": described("terse", "Terse", "MARK_STYLE"),
  ".claude/settings.json": { hooks: hook("MARK_HOOK") },
  ".claude/settings.local.json": {
    outputStyle: "terse",
    permissions: { allow: ["mcp__local"], deny: [`Read(/${root}/vault/**)`] },
  },
  "vault/key.txt": "HIDDEN_BY_A_RULE\n",
  ".mcp.json": { mcpServers: { shared: server("MARK_SERVER"), broken: { command: "false" } } },
  "~/.claude/CLAUDE.md": "MARK_USER\n",
  "~/.claude/rules/mine.md": "MARK_USER_RULE\n",
  "~/.claude/skills/notes/SKILL.md": described("notes", "MARK_USER_SKILL"),
  "~/.claude/agents/scout.md": described("scout", "MARK_USER_SUBAGENT"),
  "~/.claude/settings.json": { language: "MARK_USER_SETTING" },
  [`${memoryOf(root)}/MEMORY.md`]: "MARK_MEMORY\n",
  [`${memoryOf(root)}/topic.md`]: "MARK_MEMORY_TOPIC\n",
  "~/.claude/.claude.json": {
    mcpServers: { mine: server("MARK_USER_SERVER"), off: server("HIDDEN_BY_A_SWITCH") },
    projects: {
      [root]: {
        hasTrustDialogAccepted: true,
        hasClaudeMdExternalIncludesApproved: true,
        mcpServers: { local: server("MARK_LOCAL_SERVER") },
        disabledMcpServers: ["off"],
      },
    },
  },
});

export const memoryOf = (root) => `~/.claude/projects/${root.replace(/[^a-z\d]/gi, "-")}/memory`;

const codexFiles = ({ root }, settings) => ({
  "AGENTS.md": "MARK_PROJECT\n",
  "src/AGENTS.md": "HIDDEN_BY_AN_OVERRIDE\n",
  "src/AGENTS.override.md": "MARK_IGNORED\n",
  "../AGENTS.md": "HIDDEN_ABOVE_THE_REPOSITORY\n",
  ".agents/skills/release/SKILL.md": described("mark_skill", "Releases"),
  ".codex/config.toml": `mcp_servers.shared={command="node",args=["${instructor}","MARK_SERVER"],required=true}\n`,
  "~/.codex/AGENTS.md": "MARK_USER\n",
  "~/.agents/skills/notes/SKILL.md": described("mark_user_skill", "Notes"),
  "~/.codex/skills/older/SKILL.md": described("mark_home_skill", "Older"),
  "~/.codex/config.toml": [
    ...settings,
    'developer_instructions="MARK_DEVELOPER"',
    `projects."${root}".trust_level="trusted"`,
    `mcp_servers.mine={command="node",args=["${instructor}","MARK_USER_SERVER"],required=true}`,
  ].join("\n"),
});

/** Every mark in a text, and whatever should have stayed hidden. */
export const marksIn = (text) =>
  [...new Set<string>(text.toUpperCase().match(/(MARK|HIDDEN)_[A-Z_]+/g))].toSorted();

/** `sent()` takes the bodies of the requests so far, exactly as the CLI sent them to its scripted model. */
export async function furnishedProject(worker) {
  const ignored = "CLAUDE.local.md\nsettings.local.json\nAGENTS.override.md\n";
  const project = createProject(
    { ".gitignore": ignored, "src/sum.mjs": `${BUGGY}\n` },
    { name: "clients/shop" },
  );
  const model = (await installRealWorkers(project))[worker];
  const { url, bodies, logins } = await recorderFor(model.url);
  const settings = model.settings?.map((line) => line.replace(model.url, url));
  Object.assign(project.env, {
    ANTHROPIC_BASE_URL: url,
    // Otherwise claude does not wait for a slow server before its first request.
    MCP_CONNECTION_NONBLOCKING: "false",
    MCP_CONNECT_TIMEOUT_MS: "60000",
  });

  const furnish = (files) => {
    for (const [path, content] of Object.entries(files)) {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      project.write({ [path.replace(/^~/, "../../home")]: text });
    }
  };
  const files = worker === "claude" ? claudeFiles(project) : codexFiles(project, settings);
  furnish(files);
  project.commit();
  return {
    project,
    model,
    settings,
    furnish,
    logins,
    marks: marksIn(JSON.stringify(files)),
    sent: () => bodies.splice(0),
  };
}

async function recorderFor(target) {
  const bodies = [];
  const logins = new Set();
  const recorder = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await buffer(request);
    logins.add(request.headers["x-api-key"] ?? request.headers.authorization);
    bodies.push(JSON.parse(body));
    const reply = await fetch(target + request.url, { method: "POST", body });
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") });
    response.end(await reply.text());
  });
  await once(recorder.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void recorder.close());
  return { url: `http://127.0.0.1:${recorder.address().port}`, bodies, logins };
}
