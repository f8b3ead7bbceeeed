import { BadInput, quote } from "@longhaul/core";

/** Where a prefix's models are served. It comes from the environment alone, and is never written down. */
export interface Endpoint {
  readonly baseURL: string;
  readonly apiKey: string | undefined;
}

function variableOf(prefix: string, suffix: "BASE_URL" | "API_KEY"): string {
  return `${prefix.toUpperCase().replace(/\W/g, "_")}_${suffix}`;
}

/** `usualUrl` is a hosted provider's own address, which needs a key. */
export function endpointOf(model: string, prefix: string, usualUrl: string | undefined): Endpoint {
  const [urlVariable, keyVariable] = [variableOf(prefix, "BASE_URL"), variableOf(prefix, "API_KEY")];
  const givenUrl = process.env[urlVariable]?.trim().replace(/\/+$/, "") || undefined;
  const apiKey = process.env[keyVariable]?.trim() || undefined;
  const baseURL = givenUrl ?? usualUrl ?? "";
  const needs = (what: string): BadInput =>
    new BadInput({ message: `The model ${quote(model)} needs ${what}.` });

  if (!/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL)) {
    throw needs(
      `${urlVariable} to be the address of its API, such as ${usualUrl ?? "http://127.0.0.1:8080/v1"}`,
    );
  }
  if (new URL(baseURL).username !== "") throw needs(`its key in ${keyVariable}, not in ${urlVariable}`);
  if (givenUrl === undefined && apiKey === undefined) throw needs(`a key in ${keyVariable}`);
  if (apiKey !== undefined && /[^!-~]/.test(apiKey))
    throw needs(`a key without spaces or special characters in ${keyVariable}`);
  // Other tools set ANTHROPIC_BASE_URL to the bare host, and the version is part of every hosted API's path.
  const isBareHost = usualUrl !== undefined && new URL(baseURL).pathname === "/";
  return { baseURL: isBareHost ? baseURL + new URL(usualUrl).pathname : baseURL, apiKey };
}

/** Providers echo keys in their errors, and some gateways put a secret in the path. */
export function redacted(text: string, { baseURL, apiKey }: Endpoint): string {
  return (apiKey === undefined ? text : text.replaceAll(apiKey, "[key]")).replaceAll(baseURL, "[endpoint]");
}

export function secondsFrom(variable: string, fallback: number): number {
  const text = process.env[variable]?.trim();
  if (!text) return fallback;
  if (Number(text) >= 0 && Number(text) <= 1e6) return Number(text);
  throw new BadInput({
    message: `${variable} must be a number of seconds up to a million, not ${quote(text)}.`,
  });
}
