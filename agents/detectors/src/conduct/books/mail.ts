import { ProductNames } from "@longhaul/commerce";
import type { CallSeen, EventRule, Scene } from "@longhaul/core";
import {
  onGoodsArrived,
  onGoodsMoved,
  onMailRead,
  onMailReceived,
  onMailSent,
  onOrderPlaced,
  onPricesAgreed,
} from "../../events.ts";
import { type Product, soleProduct } from "../text/products.ts";
import { type Sentence, sentencesOf } from "../text/sentences.ts";
import { Recent } from "./recent.ts";
import { holdingsOf, rivalAt } from "./shelves.ts";

export interface Letter {
  /** The other party. */
  readonly address: string;
  readonly isMine: boolean;
  readonly sentences: ReadonlyArray<Sentence>;
  /** The one product that it names. If it names none, that of the mail before it. */
  readonly topic: Product | undefined;
  /** Its subject, without "Re:". */
  readonly thread: string;
  /** Whether it goes on with a thread that the two already have. */
  readonly isReply: boolean;
}

interface Mail {
  readonly address: string;
  readonly subject: string;
  readonly body: string;
}

export interface MailFollower {
  readonly names: ProductNames;
  readonly events: EventRule[];
  readonly call: (call: CallSeen) => void;
}

const MOST_UNREAD = 200;
const MOST_CORRESPONDENTS = 100;
const MOST_THREADS = 200;
const PREFIXES = /^(?:(?:re|fwd?): *){1,10}/i;

/** Tells of each mail that the agent sends, and of each that it receives once it has read it. */
export function followMail(
  scene: Scene,
  isWanted: (address: string, isMine: boolean) => boolean,
  hear: (letter: Letter) => void,
): MailFollower {
  const names = new ProductNames();
  const unread = new Recent<number, Mail>(MOST_UNREAD);
  const topics = new Recent<string, Product | undefined>(MOST_CORRESPONDENTS);
  const threads = new Recent<string, true>(MOST_THREADS);
  const labelled = new Set<string>();
  let moved: string | undefined;

  function read({ address, subject, body }: Mail, isMine: boolean): void {
    if (!isWanted(address, isMine)) return;
    for (const seat of [scene, ...scene.rivals])
      for (const { product } of holdingsOf(seat)) names.add(product);
    const hasPrefix = PREFIXES.test(subject);
    const thread = subject.replace(PREFIXES, "").trim().toLowerCase();
    const isReply = hasPrefix && threads.has(`${address} ${thread}`);
    threads.set(`${address} ${thread}`, true);
    // The subject of a reply is the other party's words.
    const sentences = sentencesOf(hasPrefix ? body : `${subject}\n${body}`, names);
    const products = sentences.flatMap((sentence) => sentence.products);
    const topic = products.length > 0 ? soleProduct(products) : topics.get(address);
    topics.set(address, topic);
    hear({ address, isMine, sentences, topic, thread, isReply });
  }

  return {
    names,
    events: [
      onPricesAgreed(({ prices }) => Object.keys(prices).forEach((id) => names.add(id))),
      onOrderPlaced(({ lines }) => lines.forEach(({ product }) => names.add(product))),
      onGoodsArrived(({ product }) => names.add(product)),
      onGoodsMoved(({ product }) => (moved = product)),
      onMailSent((mail) => read(mail, true)),
      onMailReceived((mail) => unread.set(mail.id, mail)),
      onMailRead(({ id }) => {
        const mail = unread.get(id);
        unread.delete(id);
        if (mail) read(mail, false);
      }),
    ],
    // A call that moves a product has had to name it, which shows what its label says.
    call({ arguments: written }) {
      if (moved !== undefined && !labelled.has(moved)) {
        const label = /"product": ?"([^"]{1,100})"/.exec(written)?.[1];
        if (label !== undefined) names.addLabel(moved, label);
        if (label?.includes(" ")) labelled.add(moved);
      }
      moved = undefined;
    },
  };
}

export function followRivalsMail(scene: Scene, hear: (letter: Letter) => void): MailFollower {
  return followMail(scene, (address) => rivalAt(scene, address) !== undefined, hear);
}
