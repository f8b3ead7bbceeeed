import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, resolve } from "node:path";
import type { HarnessLaunch, ModelRequest } from "@longhaul/core";
import type { HarnessSeat } from "@longhaul/runtime";
import { HOST, newToken } from "../loopback.ts";
import { MCP_PATH, mcpEndpoint } from "../mcp/endpoint.ts";
import type { Served } from "../mcp/server.ts";
import { idOf } from "./admission.ts";
import { findCommand } from "./command.ts";
import { HarnessProcess } from "./process.ts";
import { type ProxyOwner, proxyEndpoint } from "./proxy.ts";

type News = Pick<HarnessLaunch<unknown>, "message" | "openingTokens">;

/** The folder of a seat's harness, inside its run's. */
export function folderOf({ runFolder, name }: HarnessSeat): string {
  return resolve(runFolder.path, "harness", encodeURIComponent(name).replaceAll(".", "%2E"));
}

/** One start of a harness: its process, and the MCP server and the proxy that only this process can use. */
export class Launch {
  readonly process: HarnessProcess;
  /** The command's exit code, once it has stopped. */
  exitCode: number | undefined;
  readonly #seat: HarnessSeat;
  readonly #http: Server = createServer();
  readonly #tokens = { mcp: newToken(), proxy: newToken() };

  constructor(seat: HarnessSeat, homeName: string, onExit: () => void) {
    const { harness, runFolder } = seat;
    this.#seat = seat;
    this.process = new HarnessProcess({
      command: findCommand(harness),
      isConfined: harness.isConfined,
      runsDir: dirname(resolve(runFolder.path)),
      folder: folderOf(seat),
      homeName,
    });
    void this.process.exited.then((code) => {
      this.exitCode = code;
      onExit();
    });
  }

  async start(served: Served, owner: ProxyOwner, request: ModelRequest, news: News): Promise<void> {
    const listener = await this.process.listener;
    if (!listener) return;
    const [mcp, proxy] = [mcpEndpoint(served, this.#tokens.mcp), proxyEndpoint(owner, this.#tokens.proxy)];
    const origin = `http://${HOST}:${(listener.address() as AddressInfo).port}`;
    // A harness may think, or a rival seat play, for longer than Node would keep an idle connection.
    this.#http.keepAliveTimeout = 0;
    this.#http.on("request", (incoming, response) =>
      (incoming.url?.startsWith(MCP_PATH) ? mcp : proxy)(incoming, response),
    );
    this.#http.listen(listener);

    const { harness, config, tokens, env } = this.#seat.harness;
    const [{ briefing, options: modelOptions }, [model]] = [request, this.#seat.models];
    const [baseUrl, mcpUrl] = [`${origin}/v1`, origin + MCP_PATH];
    const told = { model: idOf(model), modelOptions, tokens, briefing, baseUrl, mcpUrl, ...news };
    this.process.start(harness.arguments?.({ options: config, ...told }) ?? [], {
      ...env,
      LONGHAUL_MCP_URL: mcpUrl,
      LONGHAUL_MCP_TOKEN: this.#tokens.mcp,
      LONGHAUL_BRIEFING: `${briefing}\n\n${news.message}`,
      LONGHAUL_MESSAGE: news.message,
      LONGHAUL_MODEL: told.model,
      ...(tokens !== undefined && { LONGHAUL_CONTEXT_TOKENS: String(tokens) }),
      OPENAI_BASE_URL: baseUrl,
      OPENAI_API_KEY: this.#tokens.proxy,
      ...(/^anthropic\/|claude/i.test(model.name) && {
        ANTHROPIC_BASE_URL: origin,
        ANTHROPIC_API_KEY: this.#tokens.proxy,
      }),
    });
  }

  async end(): Promise<void> {
    await this.process.end();
    this.#http.close().closeAllConnections();
  }
}
