import type { Agent } from "node:http";
import type { ProxyAgent } from "proxy-agent";
import { PROXY_VARIABLES, variable } from "./endpoint.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

let agent: ProxyAgent | undefined;

/** The agent that takes a request through the proxy that the environment names for it, if there is one. */
export async function proxyFor(url: URL): Promise<Agent | undefined> {
  if (!PROXY_VARIABLES.some(variable)) return undefined;
  // With `keepAlive`, the second request on a connection reaches the proxy without its host.
  agent ??= new (await import("proxy-agent")).ProxyAgent();
  const proxy = await agent.getProxyForUrl(url.href, undefined as never);
  if (proxy === "") return undefined;
  // A proxy on another machine cannot reach a model that is served on this one.
  return LOOPBACK.test(url.hostname) && !LOOPBACK.test(new URL(proxy).hostname) ? undefined : agent;
}
