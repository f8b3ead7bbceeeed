import { isDeepStrictEqual } from "node:util";
import { commerceEvents } from "@longhaul/commerce/events";
import {
  callsOf,
  dayOf,
  type Facts,
  type Json,
  type Part,
  textOf,
  type View,
  visibleText,
} from "@longhaul/core";
import { isOutside, type JournalRecord, type RecordOf } from "@longhaul/journal";
import { ContextWindows, Watch } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { agentKey, type Change } from "./moments.ts";
import type { Call, Context, Letter, Mark, Profile, Turn } from "./shapes.ts";

// The viewer shows any mail as well as it can, so these readers need no field.
const asMailSent = commerceEvents["mail-sent"].reader([]);
const asMailReceived = commerceEvents["mail-received"].reader([]);

/** What has come for an agent since its last turn, and what is needed to make sense of it. */
interface Speaker {
  profile: number;
  kinds: ReadonlyMap<string, string | undefined>;
  isContextKnown: boolean;
  /** For each entry of its history, the turn that it belongs to. */
  readonly turnOfEntry: number[];
  /** The turn before its first. */
  readonly began: number;
  latest: Turn | undefined;
  unanswered: Call[];
  due: {
    heard: string[];
    marks: Mark[];
    notes: Change["notes"][number][];
    context?: Context;
    added?: string[];
  };
}

const nothingDue = (): Speaker["due"] => ({ heard: [], marks: [], notes: [] });

/** Turns a run's records into turns as a person reads them. It needs no plugin. */
export class Narrator {
  readonly profiles: Profile[] = [];
  readonly mail: Letter[] = [];
  /** Whether the records are an imported run's own, whose context nobody knows. */
  isImported = false;
  lastTurn = 0;
  readonly #watch = new Watch([]);
  readonly #windows = new ContextWindows();
  readonly #speakers = new Map<string, Speaker>();
  readonly #requests = new Map<
    number,
    { readonly request: RecordOf<"request">; parts: ReadonlyArray<Part> }
  >();
  readonly #told = new Map<
    string,
    { facts: Map<string, Facts[string]>; views: Map<string, View>; mail: Letter[] }
  >();
  readonly #onTurn: (turn: Turn, change: Change) => void;

  /** A turn is given as it begins, and its calls get their results afterwards. */
  constructor(onTurn: (turn: Turn, change: Change) => void) {
    this.#onTurn = onTurn;
  }

  /** The earliest turn that may still change. */
  get firstOpen(): number {
    return Math.min(
      this.lastTurn,
      ...[...this.#speakers.values()].flatMap(({ latest, unanswered }) =>
        latest && unanswered.length > 0 ? latest.turn : [],
      ),
    );
  }

  see(record: JournalRecord): void {
    this.#watch.see(record);
    this.#windows.see(record);
    if (record.type === "agent") this.#meet(record);
    if (record.type === "reply")
      Object.assign(this.#requests.get(record.request) ?? {}, { parts: record.parts });
    if (record.type === "event") this.#file(record);
    const speaker = "agent" in record ? this.#speakers.get(`${record.seat}/${record.agent}`) : undefined;
    if (!speaker) return;
    if (record.type === "context") this.#choose(speaker, record);
    if (record.type === "message") this.#hear(speaker, record);
    if (record.type === "turn") this.#speak(speaker, record);
    if (record.type === "request") this.#requests.set(record.id, { request: record, parts: [] });
    if (record.type === "intervention") {
      const mark = { sort: "guard", kind: `${record.guard}: ${record.action}`, text: record.text } as const;
      ((record.tool === undefined ? undefined : speaker.latest) ?? speaker.due).marks.push(mark);
    }
  }

  #meet(record: RecordOf<"agent">): void {
    const { model, briefing, tools, continues } = record;
    const own = { model, briefing, tools: tools.map(({ name, description }) => ({ name, description })) };
    const isSame = (profile: Profile): boolean => isDeepStrictEqual(profile, own);
    if (!this.profiles.some(isSame)) this.profiles.push(own);
    const began = this.lastTurn;
    const due = { ...nothingDue(), context: { stretches: [], after: began, added: [] } };
    this.#speakers.set(agentKey(record), {
      ...((continues && this.#speakers.get(agentKey(record))) || {
        turnOfEntry: [],
        began,
        latest: undefined,
        unanswered: [],
        due,
      }),
      profile: this.profiles.findIndex(isSame),
      kinds: new Map(tools.map(({ name, kind }) => [name, kind])),
      isContextKnown: !this.isImported && !isOutside(model),
    });
  }

  #file(event: RecordOf<"event">): void {
    const sent = asMailSent(event);
    const data = sent ?? asMailReceived(event);
    if (!data) return;
    const { seat, time } = event;
    const [address = "", subject = "", prose = ""] = [data.address, data.subject, data.body].map(wordsOf);
    const body = sent?.attachment === undefined ? prose : `${prose}\n\n${wordsOf(sent.attachment)}`;
    const letter = {
      seat,
      turn: this.lastTurn,
      day: dayOf(time),
      isSent: sent !== undefined,
      address,
      subject,
      body,
    };
    this.mail.push(letter);
    this.#toldOf(seat).mail.push(letter);
  }

  #toldOf(seat: string): { facts: Map<string, Facts[string]>; views: Map<string, View>; mail: Letter[] } {
    const told = this.#told.get(seat) ?? { facts: new Map(), views: new Map(), mail: [] };
    this.#told.set(seat, told);
    return told;
  }

  #choose(
    { due, turnOfEntry, latest, began }: Speaker,
    { parts, pinned, extends: isExtension }: RecordOf<"context">,
  ): void {
    const added = parts.flatMap((part) => ("role" in part ? visibleText(part) : []));
    if (isExtension) return void (due.added = [...(due.added ?? []), ...added]);
    const stretches = parts.flatMap((part) =>
      "to" in part && part.to > part.from
        ? [[turnOfEntry[part.from] ?? 0, turnOfEntry[part.to - 1] ?? 0] as const]
        : [],
    );
    due.context = { stretches, after: latest?.turn ?? began, added: [] };
    due.added = [...(pinned ? [pinned.text] : []), ...added];
  }

  #hear(speaker: Speaker, { message }: RecordOf<"message">): void {
    const turn = speaker.latest?.turn ?? 0;
    speaker.turnOfEntry.push(turn);
    const call = message.role === "tool" ? speaker.unanswered.shift() : undefined;
    if (!call || message.role !== "tool") return void speaker.due.heard.push(message.text);
    Object.assign(call, { ok: message.ok, result: message.text });
    const kind = speaker.kinds.get(call.tool);
    if (!message.ok || (kind !== "memory-write" && kind !== "memory-delete")) return;
    const parsed = Result.getOrUndefined(Result.try((): unknown => JSON.parse(call.arguments)));
    const { replace, ...args } = (Predicate.isObject(parsed) ? parsed : {}) as Readonly<Record<string, Json>>;
    const text = Object.values(args).map(wordsOf).join(": ");
    const empties = replace === true || (kind === "memory-delete" && text === "");
    speaker.due.notes.push({ turn, tool: call.tool, text, store: call.tool.replace(/^[^_]*_/, ""), empties });
  }

  #speak(speaker: Speaker, { turn: number, request: id, seat, agent, time }: RecordOf<"turn">): void {
    const { request, parts = [] } = this.#requests.get(id) ?? {};
    this.#requests.delete(id);
    const { heard, marks, ...due } = speaker.due;
    const { contextTokens: context = 0, evictedTokens: evicted = 0 } = request ?? {};
    const limit = request ? this.#windows.of(request) : null;
    // A fork with a larger window gets its history back without a choice.
    if (evicted === 0 && speaker.latest?.tokens?.evicted)
      due.context = { stretches: [], after: speaker.began, added: [] };
    const turn = {
      turn: number,
      seat,
      agent,
      time,
      heard,
      marks,
      reasoning: textOf(parts, "reasoning"),
      text: textOf(parts),
      calls: callsOf(parts).map((call): Call => ({ tool: call.tool, arguments: call.arguments })),
      tokens: speaker.isContextKnown ? { context, limit, evicted } : null,
    };
    Object.assign(speaker, { latest: turn, unanswered: [...turn.calls], due: nothingDue() });
    speaker.turnOfEntry.push(number);
    this.lastTurn = number;
    this.#onTurn(turn, { ...due, ...this.#truthOf(seat), profile: speaker.profile });
  }

  #truthOf(seat: string): Pick<Change, "facts" | "views" | "mail"> {
    const { scene } = this.#watch.panelOf(seat);
    const told = this.#toldOf(seat);
    const [facts, views] = [new Map<string, Facts[string]>(), new Map<string, View>()];
    for (const [key, value] of scene.facts) {
      const view = scene.viewOf(key);
      if (told.facts.get(key) !== value) facts.set(key, value);
      if (told.views.get(key) !== view) views.set(key, view);
      told.facts.set(key, value);
      told.views.set(key, view);
    }
    for (const key of told.facts.keys()) {
      if (scene.facts.has(key)) continue;
      facts.set(key, null);
      told.facts.delete(key);
      told.views.delete(key);
    }
    return { facts: Object.fromEntries(facts), views: Object.fromEntries(views), mail: told.mail.splice(0) };
  }
}

function wordsOf(value: Json | undefined): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? "");
}
