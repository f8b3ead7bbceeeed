import { isDeepStrictEqual } from "node:util";
import { BadInput, messageOf } from "@longhaul/core";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Answer, SharedGame } from "./shared-game.ts";

/**
 * Makes an MCP server for a game. It has its own handlers, since `registerTool` would turn away the bad calls
 * that a run must journal and charge for.
 */
export function serverFor(sharedGame: SharedGame): McpServer["server"] {
  const { version, warn } = sharedGame.options;
  const { server } = new McpServer(
    { name: "longhaul", version },
    { capabilities: { tools: { listChanged: true } }, instructions: sharedGame.instructions },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: sharedGame.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: { ...parameters, type: "object" as const },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const { tools } = sharedGame;
    const { texts, isError } = await sharedGame
      .call(params.name, params.arguments ?? {}, signal)
      .catch((cause: unknown): Answer => {
        if (!signal.aborted) warn?.(messageOf(cause));
        // The client is not shown any other fault, whose message may quote the journal and so reveal the true
        // state.
        const text =
          cause instanceof BadInput ? cause.message : "The server has a fault. Its log says which.";
        return { texts: [text], isError: true };
      });
    if (!isDeepStrictEqual(tools, sharedGame.tools))
      await sendNotification({ method: "notifications/tools/list_changed" });
    return { content: texts.map((text) => ({ type: "text" as const, text })), isError };
  });
  return server;
}

/** Serves a game over standard input and output. The process then lives until its input closes. */
export function serveStdio(sharedGame: SharedGame): Promise<void> {
  return serverFor(sharedGame).connect(new StdioServerTransport());
}
