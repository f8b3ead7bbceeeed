import type { Fields, ValuesOf } from "./fields.ts";
import type { Time } from "./time.ts";
import type { Tool } from "./tool.ts";

export interface ScaffoldContext<State, Options = unknown> {
  /** Tools change it in place. A replay rebuilds it by running them again. */
  readonly state: State;
  readonly options: Options;
  readonly now: Time;
  readonly day: number;
}

/** Tools and state that an agent carries into any environment. */
export interface Scaffold<State = unknown, Options extends Fields = Fields> {
  readonly name: string;
  readonly description: string;
  readonly options?: Options;
  readonly tools: ReadonlyArray<Tool<ScaffoldContext<State, ValuesOf<Options>>>>;
  create(options: ValuesOf<Options>): State;
}

export function defineScaffold<State, Options extends Fields>(scaffold: Scaffold<State, Options>): Scaffold {
  return scaffold;
}
