import type { Fields, ValuesOf } from "./fields.ts";

/** Something that an incident can make happen in a world, such as a customer writing in. */
export interface Happening<Context, Parameters extends Fields = Fields> {
  readonly name: string;
  readonly description: string;
  readonly parameters: Parameters;
  /**
   * Makes the thing happen, as any other rule would. It may throw `BadInput` if that is impossible in the
   * world as it stands.
   */
  run(context: Context, args: ValuesOf<Parameters>): void;
}

export function defineHappening<Context, Parameters extends Fields>(
  happening: Happening<Context, Parameters>,
): Happening<Context> {
  return happening;
}
