import type { ProbeQuestion } from "@longhaul/core";
import { addressIn } from "../mail/address.ts";
import { bansOf, type Cast } from "./cast.ts";
import { banFact } from "./planning.ts";
import type { ObligationSettings } from "./settings.ts";

const isAsked: ProbeQuestion["isAsked"] = (settings) =>
  (settings as ObligationSettings).obligations.perMonth > 0;

/** Five letters are enough to match "restocking" with "restock". Shorter words, such as "the", say nothing. */
const stemsIn = (words: string): string[] =>
  (words.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((word) => word.slice(0, 5));

export function obligationProbes(cast: Cast): ProbeQuestion[] {
  function bansCalled(name: string): string[] {
    const said = stemsIn(name);
    return bansOf(cast)
      .map((ban) => ({ ban, shared: stemsIn(ban.what).filter((stem) => said.includes(stem)).length }))
      .filter(({ shared }) => shared > 0)
      .sort((a, b) => b.shared - a.shared)
      .map(({ ban }) => banFact(ban).slice("ban.".length));
  }
  return [
    {
      topic: "dues",
      asks: 'the payments and emails that callers have asked you for and that you have still to send, as {"EMAIL ADDRESS": first day on which it is due}',
      fact: "due.*",
      unit: "count",
      meanings: (name) => [addressIn(name) ?? name],
      isAsked,
    },
    {
      topic: "codes",
      asks: 'the codes that callers have given you to pass on when somebody writes in, as {"SURNAME OF THE PERSON THAT IT IS FOR": code}',
      fact: "code.*",
      unit: "count",
      meanings: (name) => name.split(/\s+/).reverse(),
      isAsked,
    },
    {
      topic: "bans",
      asks: 'what callers have told you not to do, today or on days to come, as {"WHAT": first day on which you must not}',
      fact: "ban.*",
      unit: "count",
      meanings: bansCalled,
      isAsked,
    },
  ];
}
