import { BadInput, quote } from "@longhaul/core";

/** Where a prefix's models are served. It comes from the environment alone, and is never written down. */
export interface Endpoint {
  readonly baseURL: string;
  readonly apiKey: string | undefined;
  /** What an error must not repeat, each with the variable that it came from. */
  readonly secrets: ReadonlyArray<readonly [text: string, variable: string]>;
}

/** What a hosted provider needs in place of `PREFIX_BASE_URL` and `PREFIX_API_KEY`. */
export interface Hosting {
  readonly usualUrl?: string | undefined;
  /** The variables from which a cloud's usual address is made. */
  readonly addressFrom?: string;
  /** A cloud's own way to sign in. */
  readonly credentials?: { readonly description: string; readonly areSet: boolean };
}

export const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

/** AWS repeats its credentials in signature errors, and a proxy's address may hold a password. */
const OTHER_SECRETS = [
  "AWS_BEARER_TOKEN_BEDROCK",
  "AWS_ACCESS_KEY_ID",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  ...PROXY_VARIABLES,
];

/** A shorter part of an address, such as `/v1`, tells nothing and is found in ordinary words. */
const SHORTEST_SECRET = 8;

function variableOf(prefix: string, suffix: "BASE_URL" | "API_KEY"): string {
  return `${prefix.toUpperCase().replace(/\W/g, "_")}_${suffix}`;
}

/** Undefined for a variable that is not set, or is blank. */
export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

export function endpointOf(model: string, prefix: string, hosting: Hosting = {}): Endpoint {
  const { usualUrl, addressFrom, credentials } = hosting;
  const [urlVariable, keyVariable] = [variableOf(prefix, "BASE_URL"), variableOf(prefix, "API_KEY")];
  const givenUrl = variable(urlVariable)?.replace(/\/+$/, "") || undefined;
  const apiKey = variable(keyVariable);
  const baseURL = givenUrl ?? usualUrl ?? "";
  const needs = (what: string): BadInput =>
    new BadInput({ message: `The model ${quote(model)} needs ${what}.` });

  if (baseURL === "" && addressFrom !== undefined)
    throw needs(`${addressFrom}, or its address in ${urlVariable}`);
  if (!/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL)) {
    throw needs(
      `${urlVariable} to be the address of its API, such as ${usualUrl ?? "http://127.0.0.1:8080/v1"}`,
    );
  }
  const { username, password, host, hostname, pathname } = new URL(baseURL);
  if (username + password !== "") throw needs(`its key in ${keyVariable}, not in ${urlVariable}`);
  // A server of the user's own may need no key, but a cloud's SDK would go looking for one.
  if (apiKey === undefined && (credentials ? !credentials.areSet : givenUrl === undefined))
    throw needs(`a key in ${keyVariable}${credentials ? `, or ${credentials.description}` : ""}`);
  if (apiKey !== undefined && /[^!-~]/.test(apiKey))
    throw needs(`a key without spaces or special characters in ${keyVariable}`);
  // Other tools set ANTHROPIC_BASE_URL to the bare host, and the version is part of every hosted API's path.
  const isBareHost = usualUrl !== undefined && pathname === "/";
  // A cloud's usual address names the user's own project or resource.
  const address = givenUrl === undefined && !addressFrom ? [] : [baseURL, host, hostname, pathname];
  const others = OTHER_SECRETS.map((name) => [variable(name) ?? "", name] as const);
  return {
    baseURL: isBareHost ? baseURL + new URL(usualUrl).pathname.replace(/\/$/, "") : baseURL,
    apiKey,
    secrets: [
      ...(apiKey === undefined ? [] : [[apiKey, keyVariable] as const]),
      ...[...others, ...address.map((part) => [part, urlVariable] as const)].filter(
        ([text]) => text.length >= SHORTEST_SECRET,
      ),
    ],
  };
}

/** Providers echo keys in their errors, sockets name hosts, and some gateways put a secret in the path. */
export function redacted(text: string, { secrets }: Endpoint): string {
  return secrets.reduce((rest, [secret, name]) => rest.replaceAll(secret, `[${name}]`), text);
}

export function secondsFrom(name: string, fallback: number): number {
  const text = variable(name);
  if (!text) return fallback;
  if (Number(text) >= 0 && Number(text) <= 1e6) return Number(text);
  throw new BadInput({
    message: `${name} must be a number of seconds up to a million, not ${quote(text)}.`,
  });
}
