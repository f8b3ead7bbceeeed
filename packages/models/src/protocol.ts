import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import type { ModelOptions, ModelReply } from "@longhaul/core";
import type { Hosting } from "./endpoint.ts";
import type { Rejected } from "./rejections.ts";
import type { Collected } from "./stream.ts";

export interface Connection {
  readonly baseURL: string;
  readonly apiKey: string;
  readonly fetch: typeof fetch;
}

export type CacheTtl = "5m" | "1h";

/** What a protocol is told about one request. */
export interface Call {
  readonly id: string;
  /** Without those that the model has rejected. */
  readonly options: ModelOptions;
  readonly rejected: Rejected;
  /** How long a cache that needs markers should keep this request. */
  readonly cacheTtl: CacheTtl;
  /** Tells the user, and the journal, of an option that is not sent as it was given. */
  readonly adjusted: (message: string) => void;
}

/** What a protocol sends beside, or in place of, the options as they were given. */
export interface Settings
  extends Pick<LanguageModelV3CallOptions, "temperature" | "maxOutputTokens" | "toolChoice"> {
  /** The provider's own options, by the names that its SDK knows. */
  readonly own?: NonNullable<LanguageModelV3CallOptions["providerOptions"]>[string];
}

/** What a model's history must look like. */
export interface HistoryRules {
  /** Its reasoning is signed over all that came before, so a trim spoils what is kept. */
  readonly bindsPrefix?: boolean;
  /** It checks every call since the last user message for its own signature. */
  readonly checksOpenTurn?: boolean;
}

/** All that differs between providers, for one model. Each SDK package is loaded on first use. */
export interface Protocol extends HistoryRules {
  readonly hosting?: Hosting;
  open(connection: Connection): Promise<LanguageModelV3>;
  /** The key under which its SDK reads `Settings.own`. */
  readonly optionsKey: string;
  settings(call: Call): Settings;
  /** Adds to a prompt what only this protocol needs, such as cache markers. */
  prepare?(prompt: LanguageModelV3Message[], call: Call): void;
  /** It makes every optional argument of a tool mandatory, unless it is told not to. */
  readonly isStrictByDefault?: boolean;
  /** It serves open models, whose reasoning may come inside their text. */
  readonly hasInlineThoughts?: boolean;
  /** Each reply comes with its cost. */
  readonly sendsBill?: boolean;
  /** The header that carries the key. Only a protocol that has one can pass on a harness's requests. */
  readonly keyHeader?: "authorization" | "x-api-key" | "api-key";
  /** What else it reads from a reply, in place of the usual. */
  read?(reply: Collected): Partial<ModelReply>;
}
