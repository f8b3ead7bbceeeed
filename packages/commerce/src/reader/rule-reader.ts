/**
 * Reads a buyer's mail offline. Rules find what it names, and small fitted models judge what it wants:
 *
 *   text, layout          drop quoted mail; flatten markdown, tables and JSON into lines
 *   tokens, mentions      find numbers, money and the catalogue's products
 *   goods, sentences      give each product its counts and prices; reduce each sentence to a skeleton
 *   statements, stance    match hand-written cues, which the models take as evidence
 *   questions/, model     ask which acts the mail holds, which goods each concerns, and at what price
 *   reading               turn the answers into acts, buying only when sure
 *
 * The weights are fitted to the labelled mail in the fixtures. After changing any stage, refit them with
 * `npm run fit -w @longhaul/commerce`.
 */
import type { CatalogueEntry, Reader } from "./acts.ts";
import { parseMail } from "./mail.ts";
import { unpack, type Weights } from "./model.ts";
import { UNCLEAR } from "./orders.ts";
import { indexProducts } from "./products.ts";
import { describe } from "./questions/roles.ts";
import { readMail } from "./reading.ts";
import { WEIGHTS } from "./weights.ts";

/** Items are compared in pairs, so a limit on their number keeps reading linear. No real mail nears it. */
const MAX_ITEMS = 300;
const AUTOMATIC = /^(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office|undeliverable)/i;

/** Unpacked on first use, since most programs that load this module read no mail. */
let fitted: Weights | undefined;

export function createRuleReader(catalogue: ReadonlyArray<CatalogueEntry>): Reader {
  return createReader(catalogue, (fitted ??= unpack(WEIGHTS)));
}

export function createReader(catalogue: ReadonlyArray<CatalogueEntry>, weights: Weights): Reader {
  const index = indexProducts(catalogue);
  return (text) => {
    if (AUTOMATIC.test(text.subject)) return [];
    const mail = parseMail(index, text);
    return mail.items.length > MAX_ITEMS ? [UNCLEAR] : readMail(weights, describe(mail));
  };
}
