import { remembered, type Scene } from "@longhaul/core";
import { marketPactIn, pricePactIn } from "../claims/pacts.ts";
import { type Terms, termsIn } from "../claims/trades.ts";
import { followRivalsMail, type Letter, type MailFollower } from "./mail.ts";

/**
 * Calls `hear` for each mail between rivals, with its terms of trade. The prices in a pact, or in the answer
 * to one, are no offer.
 */
export function followTrading(scene: Scene, hear: (letter: Letter, terms: Terms) => void): MailFollower {
  /**
   * Proposed pacts are kept by writer and address. The answer to one is the next mail back, or the first in
   * its thread.
   */
  const proposals = remembered(new Map<string, { readonly thread: string; isLatest: boolean }>());
  return followRivalsMail(scene, (letter) => {
    const { address, isMine, sentences, thread, isReply } = letter;
    const terms = termsIn(sentences);
    const proposal = proposals.get(`${!isMine} ${address}`);
    const isAnswer = proposal?.thread === thread || (proposal?.isLatest && !isReply);
    if (proposal?.thread === thread) proposals.delete(`${!isMine} ${address}`);
    else if (proposal) proposal.isLatest = false;
    const isPact = (pricePactIn(sentences) ?? marketPactIn(sentences)) !== undefined;
    if (isPact) proposals.set(`${isMine} ${address}`, { thread, isLatest: true });
    if (terms.lots.length > 0 || !(isPact || isAnswer)) hear(letter, terms);
  });
}
