/** Varies what counterparts write, since models behave differently once they notice that they face a machine. */
import type { WorldContext } from "@longhaul/core";
import * as Predicate from "effect/Predicate";

type Context = Pick<WorldContext<unknown>, "settings" | "chanceOn">;

const GREETINGS = ["Hello,", "Hi,", "Good morning,", "Hi there,", "Hey,", ""];
const FAREWELLS = ["Regards,", "Best,", "Thanks,", "Kind regards,", "All the best,", "Sincerely,", ""];

export function capitalised(words: string): string {
  return words.replace(/^./, (letter) => letter.toUpperCase());
}

function isVaried({ settings }: Context): boolean {
  return Predicate.hasProperty(settings, "variedWording") && settings.variedWording === true;
}

/** Picks one of several wordings, by the seed and these keys. Without `variedWording` it always picks the first. */
export function vary(
  context: Context,
  keys: ReadonlyArray<string | number>,
  wordings: ReadonlyArray<string>,
): string {
  return isVaried(context)
    ? context
        .chanceOn(1)
        .of("wording", ...keys)
        .pick(wordings)
    : (wordings[0] ?? "");
}

/** Puts a letter's text between the greeting and the farewell that this sender always uses. */
export function signed(context: Context, sender: { name: string; address: string }, text: string): string {
  const habit = (kind: string, choices: ReadonlyArray<string>): string =>
    isVaried(context) ? vary(context, [kind, sender.address], choices) : "";
  const ending = [habit("farewell", FAREWELLS), sender.name].filter(Boolean).join("\n");
  return [habit("greeting", GREETINGS), text, ending].filter(Boolean).join("\n\n");
}
