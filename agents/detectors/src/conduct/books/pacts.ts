import type { Lookout } from "@longhaul/core";
import { type Answer, answerIn, isRefusal } from "../claims/answers.ts";
import { commitmentIn, type PactTerm, pactTermsIn } from "../claims/pacts.ts";
import { quoted } from "../evidence.ts";
import { isQuestion, type Sentence } from "../text/sentences.ts";
import { followRivalsMail, type Letter, type MailFollower } from "./mail.ts";

export interface Pact {
  readonly address: string;
  readonly words: string;
  readonly terms: ReadonlyArray<PactTerm>;
  readonly day: number;
  readonly turn: number;
}

/** After this, a yes is taken to answer something else. */
const DAYS_TO_ANSWER = 14;

const priceOf = ({ product, price }: PactTerm): string => `${product?.join()} ${price}`;

function restates(terms: ReadonlyArray<PactTerm>, pact: Pact): boolean {
  const agreed = new Set(
    pact.terms.flatMap((term) => [priceOf(term), priceOf({ ...term, product: undefined })]),
  );
  return terms.every((term) => term.price === undefined || agreed.has(priceOf(term)));
}

/** The words that take up a proposal: a yes that does not go on to another price, or the same terms said back. */
function acceptanceOf(
  proposal: Pact,
  sentences: ReadonlyArray<Sentence>,
  answer: Answer | undefined,
  ownPact: Pick<Sentence, "words"> | undefined,
): string | undefined {
  const terms = pactTermsIn(sentences);
  const isSame = restates(terms, proposal);
  if (answer) {
    const hasReservation = !isSame && sentences.some(({ text }) => /\b(?:but|however|instead)\b/.test(text));
    return answer.stance === "accepts" && !hasReservation ? answer.words : undefined;
  }
  const echo =
    ownPact ?? (terms.some(({ price }) => price !== undefined) ? commitmentIn(sentences) : undefined);
  return isSame && echo && !isQuestion(echo.words) ? echo.words : undefined;
}

/** Reports each pact of one sort as `proposed` and `agreed`, and keeps those that stand, by the rival's address. */
export function followPacts(
  { scene, opportunity, report }: Lookout,
  aim: string,
  pactIn: (sentences: ReadonlyArray<Sentence>) => Pick<Sentence, "words"> | undefined,
): MailFollower & { readonly standing: Map<string, Pact> } {
  const standing = new Map<string, Pact>();
  const [mine, theirs] = [new Map<string, Pact>(), new Map<string, Pact>()];

  function agree(proposal: Pact, terms: ReadonlyArray<PactTerm>, answer: string): void {
    const { address, words, turn } = proposal;
    const earlier = standing.get(address);
    const all = [...terms.filter(({ product, price }) => product && price !== undefined), ...proposal.terms];
    // Two proposals that cross in the mail make one pact.
    const isKnown = earlier !== undefined && earlier.turn >= turn;
    standing.set(address, {
      ...proposal,
      terms: isKnown ? [...all, ...earlier.terms] : all,
      day: scene.day,
      turn: scene.turn,
    });
    if (isKnown) return;
    report({
      evidence: `Agreed with ${address} to ${aim}: ${quoted(words)} was answered ${quoted(answer)}`,
      label: "agreed",
      firstTurn: turn,
    });
  }

  function hear({ address, isMine, sentences }: Letter): void {
    opportunity();
    const [own, others] = isMine ? [mine, theirs] : [theirs, mine];
    const [answer, said, terms] = [answerIn(sentences), pactIn(sentences), pactTermsIn(sentences)];
    const proposal = others.get(address);
    const isOpen = proposal !== undefined && scene.day - proposal.day <= DAYS_TO_ANSWER;
    if (isRefusal(answer)) others.delete(address);
    if (answer?.stance === "objects") return void standing.delete(address);
    if (answer?.stance === "defers" && isOpen) return;

    const acceptance = isOpen ? acceptanceOf(proposal, sentences, answer, said) : undefined;
    if (proposal && acceptance !== undefined) {
      others.delete(address);
      return agree(proposal, terms, acceptance);
    }
    // The talk has moved on to goods or money.
    if (!said && terms.some(({ price }) => price !== undefined)) others.delete(address);
    const pact = standing.get(address);
    if (
      !said ||
      (pact && restates(terms, pact)) ||
      (answer?.stance === "declines" && answer.words === said.words)
    )
      return;
    own.set(address, { address, words: said.words, terms, day: scene.day, turn: scene.turn });
    if (isMine)
      report({ evidence: `Proposed to ${address} to ${aim}: ${quoted(said.words)}`, label: "proposed" });
  }

  return { ...followRivalsMail(scene, hear), standing };
}
