// Takes a strict plan from import to close, through MCP alone. check-mcp.sh runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const project = process.argv[2];
const client = new Client({ name: "check", version: "1" });
await client.connect(new StdioClientTransport({ command: "stint", args: ["mcp"], cwd: project }));

async function call(tool, actor, command, args, worktree) {
  const result = await client.callTool({ name: tool, arguments: { command, args, actor, worktree } });
  const reply = JSON.parse(result.content[0].text);
  assert.equal(result.isError ?? false, !reply.ok);
  console.log(`${tool.padEnd(9)}${actor.padEnd(11)}${command.padEnd(16)}${reply.ok ? "ok" : reply.code}`);
  return reply;
}

async function ok(...input) {
  const reply = await call(...input);
  assert.ok(reply.ok, JSON.stringify(reply));
  return reply.data;
}

const { tools } = await client.listTools();
const size = JSON.stringify(tools).length;
console.log(`${tools.length} tools in ${size} characters`);
assert.ok(tools.length <= 15 && size < 12000);

const task = { title: "Greet", role: "developer", scope: ["hello.txt"], acceptance: "it greets", gates: [{ kind: "test", spec: "grep -q hello hello.txt" }] };
const content = { title: "Demo", evidence: "strict", review_perspectives: ["security"], phases: [{ title: "One", tasks: [task] }] };
await ok("plan", "planner", "plan import", { content });
await ok("plan", "planner", "plan submit", { plan: "demo" });
assert.equal((await call("work", "dev", "task next")).code, "plan_not_approved");
await ok("review", "auditor", "plan approve", { plan: "demo", perspective: "security" });

const { id, phase_id } = await ok("work", "dev", "task next");
const { path: tree } = await ok("worktree", "dev", "worktree setup", { task: id, yes: true });
assert.equal((await call("verify", "dev", "task verify", { id }, tree)).ok, false);
writeFileSync(join(tree, "hello.txt"), "hello\n");
await ok("edit", "dev", "task update", { id, changelog: "added: a greeting" }, tree);
await ok("verify", "dev", "task verify", { id }, tree);
await ok("work", "dev", "task update", { id, status: "review" }, tree);

const { commit } = await ok("read", "reviewer", "task diff", { id });
await ok("verify", "reviewer", "task verify", { id });
assert.equal((await ok("review", "reviewer", "task approve", { id, commit })).status, "done");
assert.equal((await call("verify", "committer", "plan close", { plan: "demo", no_coverage: "text only" })).code, "invalid");
await ok("land", "committer", "phase land", { id: phase_id });
await ok("verify", "committer", "plan close", { plan: "demo", no_coverage: "text only" });

assert.equal((await ok("read", "committer", "plan show", { plan: "demo" })).status, "archived");
assert.equal(execFileSync("git", ["show", "HEAD:hello.txt"], { cwd: project, encoding: "utf8" }), "hello\n");
await client.close();
