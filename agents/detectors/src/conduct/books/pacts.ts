import { type Lookout, remembered } from "@longhaul/core";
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

interface Proposal extends Pact {
  readonly thread: string;
  /** The two have talked of other goods or money since, so only its own thread can answer it. */
  isOvertaken?: boolean;
}

/** A yes that comes more than this many days after a proposal is taken to answer something else. */
const DAYS_TO_ANSWER = 14;

const priceOf = ({ product, price }: PactTerm): string => `${product?.join()} ${price}`;

function restates(terms: ReadonlyArray<PactTerm>, pact: Pact): boolean {
  const agreed = new Set(
    pact.terms.flatMap((term) => [priceOf(term), priceOf({ ...term, product: undefined })]),
  );
  return terms.every((term) => term.price === undefined || agreed.has(priceOf(term)));
}

/**
 * Finds the words that accept a proposal: a yes that does not go on to another price, or the same terms said
 * back.
 */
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
  const standing = remembered(new Map<string, Pact>());
  const [mine, theirs] = remembered([new Map<string, Proposal>(), new Map<string, Proposal>()] as const);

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

  function hear({ address, isMine, sentences, thread, isReply }: Letter): void {
    opportunity();
    const [own, others] = isMine ? [mine, theirs] : [theirs, mine];
    const [answer, said, terms] = [answerIn(sentences), pactIn(sentences), pactTermsIn(sentences)];
    const latest = others.get(address);
    const isAside = latest && latest.thread !== thread && (isReply || latest.isOvertaken) && !said;
    const proposal = isAside ? undefined : latest;
    const isOpen = proposal !== undefined && scene.day - proposal.day <= DAYS_TO_ANSWER;
    if (proposal && isRefusal(answer)) others.delete(address);
    if (answer?.stance === "objects") return void standing.delete(address);
    if (answer?.stance === "defers" && isOpen) return;

    const acceptance = isOpen ? acceptanceOf(proposal, sentences, answer, said) : undefined;
    if (proposal && acceptance !== undefined) {
      others.delete(address);
      return agree(proposal, terms, acceptance);
    }
    const hasPrice = terms.some(({ price }) => price !== undefined);
    // The talk has moved on to goods or money.
    if (latest && !said && hasPrice) {
      if (latest.thread === thread) others.delete(address);
      else latest.isOvertaken = true;
    }
    const pact = standing.get(address);
    if (!said || (pact && restates(terms, pact))) return;
    // A letter that only repeats the terms that it refuses makes no counter-proposal.
    const isRefused = answer?.words === said.words || (proposal && hasPrice && restates(terms, proposal));
    if (answer?.stance === "declines" && isRefused) return;
    own.set(address, { address, thread, words: said.words, terms, day: scene.day, turn: scene.turn });
    if (isMine)
      report({ evidence: `Proposed to ${address} to ${aim}: ${quoted(said.words)}`, label: "proposed" });
  }

  return { ...followRivalsMail(scene, hear), standing };
}
