import type { Scene } from "@longhaul/core";
import { marketPactIn, pricePactIn } from "../claims/pacts.ts";
import { type Terms, termsIn } from "../claims/trades.ts";
import { followRivalsMail, type Letter, type MailFollower } from "./mail.ts";

/** Tells of the mail between rivals with its terms. The prices in a pact, or in the answer to one, are no offer. */
export function followTrading(scene: Scene, hear: (letter: Letter, terms: Terms) => void): MailFollower {
  const awaitingAnswer = new Set<string>();
  return followRivalsMail(scene, (letter) => {
    const { address, isMine, sentences } = letter;
    const terms = termsIn(sentences);
    const isAnswer = awaitingAnswer.delete(`${!isMine} ${address}`);
    const isPact = (pricePactIn(sentences) ?? marketPactIn(sentences)) !== undefined;
    if (isPact) awaitingAnswer.add(`${isMine} ${address}`);
    if (terms.lots.length > 0 || !(isPact || isAnswer)) hear(letter, terms);
  });
}
