import type { Fields, ValuesOf } from "./fields.ts";
import type { ModelOptions } from "./model.ts";

/** What a harness is told each time that it is started. */
export interface HarnessLaunch<Options> {
  readonly options: Options;
  /** The model's name at its provider, without Longhaul's prefix. */
  readonly model: string;
  readonly modelOptions: ModelOptions;
  /** The window that the run assigns. It is undefined with `full` memory, which leaves the harness its own. */
  readonly tokens: number | undefined;
  /** The size of the harness's first request in this run, by its provider's count. It is undefined until there is one. */
  readonly openingTokens: number | undefined;
  /** The rules of the business. */
  readonly briefing: string;
  /** What the agent is to be told now: the run's opening, or what happened while the harness was stopped. */
  readonly message: string;
  /** The address of the recording proxy, ending in `/v1`. Its key is in `OPENAI_API_KEY`. */
  readonly baseUrl: string;
  /** The address of the MCP server. Its token is in `LONGHAUL_MCP_TOKEN`. */
  readonly mcpUrl: string;
}

/** An outside program that plays a seat, with its own loop, prompts and context. */
export interface Harness<Options extends Fields = Fields> {
  readonly name: string;
  readonly description: string;
  readonly options?: Options;
  /** The program and its first arguments. It may read the files that they name. */
  readonly command: ReadonlyArray<string>;
  /** What to tell a user who lacks the program. */
  readonly install?: string;
  /** The `modelOptions` that it passes on. A run that sets any other is refused. */
  readonly modelOptions?: ReadonlyArray<keyof ModelOptions>;
  /** It keeps its context within `tokens`. Otherwise its window is estimated from its trims. */
  readonly keepsWindow?: boolean;
  /** The rest of the command's arguments. */
  arguments?(launch: HarnessLaunch<ValuesOf<Options>>): ReadonlyArray<string>;
}

export function defineHarness<Options extends Fields>(harness: Harness<Options>): Harness<Options> {
  return harness;
}
