import { type Message, sum, visibleText } from "@longhaul/core";
import {
  type AgentState,
  type HarnessContext,
  type HarnessLog,
  numbersIn,
  type ProxiedCall,
  rangesOf,
  type SentItem,
  sentParts,
} from "@longhaul/journal";
import type { HarnessSeat } from "@longhaul/runtime";
import { HistoryIndex, lettersOf } from "./history-index.ts";

/** What one item of a request holds. */
interface Reading {
  readonly entries: ReadonlyArray<number>;
  readonly isOtherText: boolean;
  readonly tokens: number;
}

/** A harness's wrapping of a result, or Longhaul's notice of a restart, takes fewer letters than this. */
const MOST_WRAPPING = 250;

/** Works out, from a harness's requests, how full its context is and which entries of the history are in it. */
export class ContextMeter {
  readonly #log: HarnessLog;
  readonly #agent: AgentState;
  readonly #countTokens: HarnessSeat["countTokens"];
  /** The window that the harness is known to keep, if any. */
  readonly #window: number | undefined;
  readonly #briefingLetters: string;
  readonly #index = new HistoryIndex();
  readonly #readings = new Map<number, Reading>();
  /** For each item that is a reply, the entries of the turns that it led to, once for each time that it was given. */
  readonly #turnsOfReply = new Map<number, number[][]>();
  /** The size of each entry of the history that the run's context has had. */
  readonly #entryTokens: number[] = [];
  #last: HarnessContext | undefined;
  #hasRestarted = false;

  constructor(log: HarnessLog, { agent, countTokens, harness }: HarnessSeat) {
    this.#log = log;
    this.#agent = agent;
    this.#countTokens = countTokens;
    this.#window = harness.harness.keepsWindow ? harness.tokens : undefined;
    this.#briefingLetters = lettersOf(agent.profile.briefing);
    const turn = agent.latestTurn;
    // A fork or a resumed run counts on from its latest turn, whoever played that.
    this.#last = turn && {
      ...turn.request,
      parts: sentParts(turn.context, turn.historyLength).filter((part) => "to" in part),
      sentTo: turn.historyLength,
      hasOtherText: false,
      window: null,
      ...turn.reply.harness?.context,
    };
  }

  /** Takes in the entries of the history that are new. `messages` is the run's own context for the agent. */
  addHistory(messages: ReadonlyArray<Message>): void {
    const known = this.#entryTokens.length;
    let place = 0;
    for (const part of sentParts(this.#agent.chosen, this.#agent.turnOfEntry.length)) {
      const { from, to } = "to" in part ? part : { from: -1, to: 0 };
      for (let entry = Math.max(from, known); entry < to; entry++) {
        const message = messages[place + entry - from] as Message;
        this.#index.add(entry, message);
        this.#entryTokens[entry] = this.#countTokens(message);
      }
      place += to - from;
    }
  }

  /** Notes that a call's reply led to the turn at this entry of the history. */
  addTurn({ replyItem }: ProxiedCall, entry: number, isFollowOn: boolean): void {
    const given = this.#turnsOfReply.get(replyItem) ?? [];
    if (isFollowOn) given.at(-1)?.push(entry);
    else given.push([entry]);
    this.#turnsOfReply.set(replyItem, given);
  }

  /** What a harness loses by being started again says nothing of its window. */
  noteRestart(): void {
    this.#hasRestarted = true;
  }

  /** Measures the request of a call that leads to the next turn. Gives undefined if the provider holds part of it. */
  measure({ record }: ProxiedCall): HarnessContext | undefined {
    if (record.hidden === "history") return undefined;
    const opening = new Set(numbersIn(this.#log.calls[0]?.record.sent ?? []));
    const inView = new Set<number>();
    const repeats = new Map<number, number>();
    let [contextTokens, hasOtherText] = [0, false];
    for (const number of numbersIn(record.sent)) {
      const { entries, isOtherText, tokens } = this.#read(number);
      const given = this.#turnsOfReply.get(number);
      // A reply that was given several times word for word is taken to be the latest of them.
      repeats.set(number, (repeats.get(number) ?? 0) + 1);
      for (const entry of given?.at(-(repeats.get(number) as number)) ?? entries) inView.add(entry);
      contextTokens += tokens;
      // The first request was made before the agent had seen anything, so its text holds no fact.
      hasOtherText ||= isOtherText && !given && !opening.has(number);
    }
    const parts = rangesOf([...inView].toSorted((a, b) => a - b));
    const sentTo = this.#agent.turnOfEntry.length;
    this.#last = { parts, sentTo, hasOtherText, contextTokens, ...this.#countsAfter(inView, contextTokens) };
    this.#hasRestarted = false;
    return this.#last;
  }

  #countsAfter(
    inView: ReadonlySet<number>,
    contextTokens: number,
  ): Pick<HarnessContext, "historyTokens" | "evictedTokens" | "trims" | "window"> {
    const last = this.#last;
    if (!last)
      return { historyTokens: contextTokens, evictedTokens: 0, trims: 0, window: this.#window ?? null };
    const isTrim = numbersIn(last.parts).some((entry) => !inView.has(entry));
    // Across a trim the request's own growth cannot be told from its loss, so the business's count stands in.
    const growth = isTrim
      ? sum(this.#entryTokens.slice(last.sentTo).filter(Boolean), (tokens) => tokens)
      : Math.max(0, contextTokens - last.contextTokens);
    const historyTokens = Math.max(contextTokens, last.historyTokens + growth);
    const trims = last.trims + Number(isTrim);
    const held = isTrim && !this.#hasRestarted ? Math.max(last.window ?? 0, last.contextTokens) : last.window;
    return {
      historyTokens,
      evictedTokens: trims === 0 ? 0 : historyTokens - contextTokens,
      trims,
      window: this.#window ?? (held === null ? null : Math.max(held, contextTokens)),
    };
  }

  #read(number: number): Reading {
    const reading = this.#readings.get(number) ?? this.#newReading(this.#log.items[number] as SentItem);
    this.#readings.set(number, reading);
    return reading;
  }

  /** The system prompt and the tools are outside the count, as Longhaul's own briefing and tools are. */
  #newReading(item: SentItem): Reading {
    if (item.role === "tools") return { entries: [], isOtherText: false, tokens: 0 };
    const text = item.role === "system" ? item.text : visibleText(item);
    const { entries, otherLetters } = this.#index.find(text);
    const briefing = this.#briefingLetters;
    const hasBriefing = otherLetters >= briefing.length && lettersOf(text).includes(briefing);
    const allowed = (hasBriefing ? briefing.length : 0) + (entries.length > 0 ? MOST_WRAPPING : 0);
    return {
      entries,
      isOtherText: otherLetters > allowed,
      tokens: item.role === "system" ? 0 : this.#countTokens(item),
    };
  }
}
