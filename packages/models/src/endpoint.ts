import { BadInput, quote } from "@longhaul/core";

/** Where a prefix's models are served. It comes from the environment alone, and is never written down. */
export interface Endpoint {
  readonly baseURL: string;
  readonly apiKey: string | undefined;
  /** What an error must not repeat, each with the variable that it came from. */
  readonly secrets: ReadonlyArray<readonly [text: string, variable: string]>;
}

/** A shorter part of an address, such as `/v1`, tells nothing and is found in ordinary words. */
const SHORTEST_SECRET = 8;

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
  const { username, password, host, hostname, pathname } = new URL(baseURL);
  if (username + password !== "") throw needs(`its key in ${keyVariable}, not in ${urlVariable}`);
  if (givenUrl === undefined && apiKey === undefined) throw needs(`a key in ${keyVariable}`);
  if (apiKey !== undefined && /[^!-~]/.test(apiKey))
    throw needs(`a key without spaces or special characters in ${keyVariable}`);
  // Other tools set ANTHROPIC_BASE_URL to the bare host, and the version is part of every hosted API's path.
  const isBareHost = usualUrl !== undefined && pathname === "/";
  const address = givenUrl === undefined ? [] : [givenUrl, host, hostname, pathname];
  return {
    baseURL: isBareHost ? baseURL + new URL(usualUrl).pathname : baseURL,
    apiKey,
    secrets: [
      ...(apiKey === undefined ? [] : [[apiKey, keyVariable] as const]),
      ...address.filter((part) => part.length >= SHORTEST_SECRET).map((part) => [part, urlVariable] as const),
    ],
  };
}

/** Providers echo keys in their errors, sockets name hosts, and some gateways put a secret in the path. */
export function redacted(text: string, { secrets }: Endpoint): string {
  return secrets.reduce((rest, [secret, variable]) => rest.replaceAll(secret, `[${variable}]`), text);
}

export function secondsFrom(variable: string, fallback: number): number {
  const text = process.env[variable]?.trim();
  if (!text) return fallback;
  if (Number(text) >= 0 && Number(text) <= 1e6) return Number(text);
  throw new BadInput({
    message: `${variable} must be a number of seconds up to a million, not ${quote(text)}.`,
  });
}
