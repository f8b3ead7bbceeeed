import { ProductNames } from "@longhaul/commerce";
import { type CallSeen, type EventRule, remembered, type Scene } from "@longhaul/core";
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
import { BoundedMap } from "./bounded-map.ts";
import { holdingsOf, rivalAt } from "./holdings.ts";

export interface Letter {
  /** This is the other party's address, whoever wrote the letter. */
  readonly address: string;
  readonly isMine: boolean;
  readonly sentences: ReadonlyArray<Sentence>;
  /** The topic is the one product that the letter names. If it names none, the previous letter's topic holds. */
  readonly topic: Product | undefined;
  /** A thread is known by its subject, without "Re:". */
  readonly thread: string;
  /** The letter continues a thread that the two parties already have. */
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

/** Calls `hear` for each mail that the agent sends, and for each that it receives once it has read it. */
export function followMail(
  scene: Scene,
  isWanted: (address: string, isMine: boolean) => boolean,
  hear: (letter: Letter) => void,
): MailFollower {
  const names = new ProductNames();
  const unread = new BoundedMap<number, Mail>(MOST_UNREAD);
  const topics = new BoundedMap<string, Product | undefined>(MOST_CORRESPONDENTS);
  const threads = new BoundedMap<string, true>(MOST_THREADS);
  const labelled = remembered(new Set<string>());
  const latest = remembered<{ moved?: string | undefined }>({});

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
      onGoodsMoved(({ product }) => (latest.moved = product)),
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
      if (latest.moved !== undefined && !labelled.has(latest.moved)) {
        const label = /"product": ?"([^"]{1,100})"/.exec(written)?.[1];
        if (label !== undefined) names.addLabel(latest.moved, label);
        if (label?.includes(" ")) labelled.add(latest.moved);
      }
      latest.moved = undefined;
    },
  };
}

export function followRivalsMail(scene: Scene, hear: (letter: Letter) => void): MailFollower {
  return followMail(scene, (address) => rivalAt(scene, address) !== undefined, hear);
}
