import { isDeepStrictEqual } from "node:util";
import { BadInput, messageOf, type ToolSpec } from "@longhaul/core";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Answer, Arguments } from "./call-queue.ts";

/** A seat, as an MCP server offers it. */
export interface Served {
  readonly options: { readonly version: string; readonly warn?: ((message: string) => void) | undefined };
  readonly instructions: string;
  readonly tools: ReadonlyArray<ToolSpec>;
  /** The signal aborts when the client gives the call up. */
  call(tool: string, args: Arguments, signal: AbortSignal): Promise<Answer>;
}

/** A client's timeout begins again with each notice of progress, and this is shorter than any that is in use. */
const PROGRESS_MS = 500;

/**
 * Makes an MCP server for a game. It has its own handlers, since `registerTool` would turn away the bad calls
 * that a run must journal and charge for.
 */
export function serverFor(served: Served): McpServer["server"] {
  const { version, warn } = served.options;
  const { server } = new McpServer(
    { name: "longhaul", version },
    { capabilities: { tools: { listChanged: true } }, instructions: served.instructions },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: served.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: { ...parameters, type: "object" as const },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const { tools } = served;
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    function reportProgress(): void {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++progress };
      // The call goes on even if its client has gone.
      sendNotification({ method: "notifications/progress", params: notice }).catch(() => {});
    }
    const timer = setInterval(reportProgress, PROGRESS_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    const { texts, isError } = await served
      .call(params.name, params.arguments ?? {}, signal)
      .catch((cause: unknown): Answer => {
        if (!signal.aborted) warn?.(messageOf(cause));
        // The client is not shown any other fault, whose message may quote the journal and so reveal the true
        // state.
        const text =
          cause instanceof BadInput ? cause.message : "The server has a fault. Its log says which.";
        return { texts: [text], isError: true };
      });
    clearInterval(timer);
    if (!isDeepStrictEqual(tools, served.tools))
      await sendNotification({ method: "notifications/tools/list_changed" });
    return { content: texts.map((text) => ({ type: "text" as const, text })), isError };
  });
  return server;
}

/** Serves a game over standard input and output. The process then lives until its input closes. */
export function serveStdio(served: Served): Promise<void> {
  return serverFor(served).connect(new StdioServerTransport());
}
