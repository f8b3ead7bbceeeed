import type { Limits } from "../config.ts";

/** What a run's agents have used, against its limits. */
export class Meter {
  limits: Limits;
  /** Turns begun, which with several seats can be ahead of the turns applied. */
  requests = 0;
  turns = 0;
  messages = 0;
  tokens = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  /** The limit that forbids another turn, as an end reason. */
  get reached(): string | undefined {
    const { turns = Infinity, messages = Infinity, tokens = Infinity } = this.limits;
    if (this.requests >= turns) return "turn-limit";
    if (this.messages >= messages) return "message-limit";
    return this.tokens >= tokens ? "token-limit" : undefined;
  }
}
