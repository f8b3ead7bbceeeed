import { createHmac } from "node:crypto";
import { Memo } from "./memo.ts";

/** Public on purpose: any mock, also a restarted one, must be able to verify a signature. */
const SECRET = "longhaul mock provider";
const MAC_LENGTH = 32;

/** What a signature says of the reasoning that it came with. */
export interface Claims {
  readonly model: string;
  /** The hash of the conversation that it answered. */
  readonly prefix: string;
  /** The fingerprint of the last signature in that conversation, if there was one. */
  readonly previous: string;
}

export function fingerprint(signature: string | undefined): string {
  return signature?.slice(0, 8) ?? "";
}

/** Issues and verifies one protocol's signatures and encrypted reasoning. */
export class Signer {
  readonly #protocol: string;
  /** Only a cache: every request replays all the signatures of the one before. */
  readonly #opened = new Memo<{ readonly text: string; readonly claims: Claims }>();

  constructor(protocol: string) {
    this.#protocol = protocol;
  }

  sign({ model, prefix, previous }: Claims, text: string): string {
    const payload = Buffer.from(JSON.stringify([model, prefix, previous])).toString("base64");
    return this.#mac(payload, text) + payload;
  }

  /** Undefined unless this protocol signed exactly this text. */
  open(signature: string, text = ""): Claims | undefined {
    const known = this.#opened.get(signature);
    if (known?.text === text) return known.claims;
    const payload = signature.slice(MAC_LENGTH);
    if (signature !== this.#mac(payload, text) + payload) return undefined;
    const fields = JSON.parse(Buffer.from(payload, "base64").toString()) as [string, string, string];
    const claims = { model: fields[0], prefix: fields[1], previous: fields[2] };
    this.#opened.set(signature, { text, claims }, signature.length + text.length);
    return claims;
  }

  #mac(payload: string, text: string): string {
    const signed = JSON.stringify([this.#protocol, payload, text]);
    return createHmac("sha256", SECRET).update(signed).digest("base64").slice(0, MAC_LENGTH);
  }
}
