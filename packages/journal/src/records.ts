import {
  ACTIONS,
  ContextPart,
  Facts,
  findingFields,
  ModelReply,
  OwnTable,
  Part,
  Question,
  TOOL_KINDS,
  ToolCall,
  ToolMessage,
  ToolSpec,
  Usage,
  UserMessage,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { limitFields, RunConfig } from "./config.ts";
import { HarnessTurn, Range, SentItem } from "./harness-records.ts";

/** Format 2 only adds to format 1, whose journals are read as they stand. */
export const FORMAT = 2;

const { Natural, Int, String: Text } = Schema;
const ofAgent = { seat: Text, agent: Text, time: Natural };

/** Wall-clock fields live under this one key, and differ between equal runs. `at` is an ISO time. */
const wall = Schema.Struct({ at: Text, ms: Schema.optionalKey(Natural) });

function record<const Type extends string, F extends Schema.Struct.Fields>(
  type: Type,
  fields: F,
): Schema.Struct<{ readonly type: Schema.Literal<Type> } & F> {
  return Schema.Struct({ type: Schema.Literal(type), ...fields });
}

/** Where a fork begins in its parent. The fork's journal stores only what follows. */
const Parent = Schema.Struct({
  id: Text,
  /** The last turn that the fork inherits. `days` counts the whole days played by then. */
  turn: Natural,
  days: Natural,
  /** The parent's sales on the inherited days, where the environment reports any. */
  unitsSold: Schema.optionalKey(Schema.Finite),
  lastSaleDay: Schema.optionalKey(Natural),
  /** The last line that the fork inherits. `hash` covers all the inherited lines. */
  line: Natural,
  hash: Text,
  /** A message that the agent gets as the fork begins. */
  say: Schema.optionalKey(Text),
  trial: Schema.optionalKey(Natural),
  /** New agents take over here, as the configuration's `handover` says. */
  isHandover: Schema.optionalKey(Schema.Boolean),
});
export type Parent = typeof Parent.Type;

/** A run's place in a study. Repeats of one seed differ only in the model's luck. */
const Membership = Schema.Struct({ name: Text, arm: Text, factors: Schema.JsonObject, repeat: Natural });
export type Membership = typeof Membership.Type;

const header = record("header", {
  format: Natural,
  config: RunConfig,
  currency: Text,
  longhaul: Text,
  plugins: Schema.Array(Schema.Struct({ name: Text, hash: Text })),
  /**
   * For each seat that a harness plays, a hash of the files that its command names, and the way from the runs folder to
   * the folder at which its paths start.
   */
  harnesses: Schema.optionalKey(Schema.Record(Text, Schema.Struct({ hash: Text, folder: Text }))),
  /** The tables that the environment declares for itself. */
  tables: Schema.optionalKey(Schema.Array(OwnTable)),
  /** What the user was told about this configuration. */
  warnings: Schema.optionalKey(Schema.Array(Text)),
  parent: Schema.optionalKey(Parent),
  study: Schema.optionalKey(Membership),
  /**
   * An imported run has this: the transcript's file, the run's place in that file, and a hash of its content.
   */
  imported: Schema.optionalKey(Schema.Struct({ file: Text, place: Text, hash: Text })),
  /** The limits that were set by default rather than by the user. A fork works these out anew. */
  defaultLimits: Schema.optionalKey(Schema.Struct(limitFields)),
  /** The run's random id and its parent's are here, since they too differ between equal runs. */
  wall: Schema.Struct({ ...wall.fields, uid: Schema.optionalKey(Text), parentUid: Schema.optionalKey(Text) }),
});

/** Inputs are the records that come from outside the run. Each is written before it takes effect. */
const inputs = {
  /** A model's answer to a `request` or an `ask`. `wall.at` is when it was requested. */
  reply: record("reply", {
    request: Natural,
    ...ModelReply.fields,
    usage: Usage,
    usageEstimated: Schema.optionalKey(Schema.Boolean),
    /**
     * The reply's calls are not carried out. The cause is `cut-off` if the model ran out of output tokens or window,
     * `calls` if it made more than `limit` calls, and `waits` if more than `limit` were of the wait tool. The one call
     * that is left in `parts` is refused.
     */
    runaway: Schema.optionalKey(
      Schema.Struct({
        cause: Schema.Literals(["cut-off", "calls", "waits"]),
        limit: Schema.optionalKey(Natural),
        droppedCalls: Schema.Array(ToolCall),
      }),
    ),
    /** The tokens that the reply takes up in a context. */
    tokens: Natural,
    harness: Schema.optionalKey(HarnessTurn),
    wall,
  }),
  /** A model would not take a request, and the agent can do something about that. */
  rejection: record("rejection", { request: Natural, isOverflow: Schema.Boolean, reason: Text, wall }),
  /** An embedding model's answer to an `ask`: for each text, little-endian 32-bit floats in Base64. */
  vectors: record("vectors", {
    request: Natural,
    vectors: Schema.Array(Text),
    inputTokens: Natural,
    costUsd: Schema.optionalKey(Schema.Finite),
    wall,
  }),
  /** A source's or a person's answer to an `ask`. */
  answer: record("answer", { request: Natural, value: Schema.Json, wall }),
  limits: record("limits", { limits: Schema.Struct(limitFields), wall }),
};

const fault = Schema.optionalKey(Schema.Literals(["failed", "stale", "slow"]));

/**
 * Kept records are worked out once. A replay takes them as they stand, so a change of wording or trimming
 * cannot stop an old run from replaying.
 */
const kept = {
  /** An agent begins with an empty history, unless it `continues` in a fork. */
  agent: record("agent", {
    ...ofAgent,
    model: Text,
    briefing: Text,
    tools: Schema.Array(
      Schema.Struct({ ...ToolSpec.fields, kind: Schema.optionalKey(Schema.Literals(TOOL_KINDS)) }),
    ),
    continues: Schema.optionalKey(Schema.Boolean),
    /**
     * Only an agent whose memory strategy has no budget has this field. It estimates the model's own window, from
     * the size of the last request that the model rejected as too long. It is null until one has been rejected.
     */
    ownWindow: Schema.optionalKey(Schema.NullOr(Natural)),
    /** The tokens of the briefing and the tools, which are outside the context limit. */
    tokens: Natural,
  }),
  /** The next entry of an agent's history, other than a reply. A result's `time` is that of its call. */
  message: record("message", {
    ...ofAgent,
    message: Schema.Union([UserMessage, ToolMessage]),
    tokens: Natural,
    shows: Schema.optionalKey(Facts),
    /** The message carries free text that may hold any fact, such as a reminder or a script's output. */
    hasNotes: Schema.optionalKey(Schema.Boolean),
    /** The full text of a message that was clipped. */
    whole: Schema.optionalKey(Text),
    /** The fault that the configuration's `tools` section injected into the call. */
    fault,
  }),
  /** A call that a tool made, such as a script's, with its result. It is no part of the agent's history. */
  call: record("call", {
    ...ofAgent,
    /** The turn, the index and the tool of the agent's own call that led to this one. */
    turn: Natural,
    index: Natural,
    via: Text,
    arguments: Text,
    message: ToolMessage,
    fault,
  }),
  /** A memory strategy's choice. Later messages extend it until the next one. */
  context: record("context", {
    ...ofAgent,
    parts: Schema.Array(ContextPart),
    /** The parts are added to the context, rather than replacing it. */
    extends: Schema.optionalKey(Schema.Boolean),
    /** Scaffolds' notes, sent after the first message. */
    pinned: Schema.optionalKey(Schema.Struct({ text: Text, tokens: Natural })),
    /** The tokens of the whole context. */
    tokens: Natural,
    fault: Schema.optionalKey(Text),
    state: Schema.optionalKey(Schema.Json),
  }),
  /** One report by a detector, with the time and the turn at which it was made. A lapse may have many. */
  finding: record("finding", {
    seat: Text,
    time: Natural,
    turn: Natural,
    kind: Text,
    version: Int,
    /** The detector judges conduct, which is how the agent treats others. Such a finding is part of no episode. */
    conduct: Schema.optionalKey(Schema.Boolean),
    /** The detector finds poor decisions, which never make a meltdown. */
    misjudgement: Schema.optionalKey(Schema.Boolean),
    /** The report goes on with the lapse of the last one that has its kind and subject. */
    isRepeat: Schema.optionalKey(Schema.Boolean),
    ...findingFields,
  }),
  /** The state of a seat's detectors, written once a day and at the run's end. */
  watch: record("watch", {
    seat: Text,
    time: Natural,
    /** The version of each detector that watches the run. Only the first `watch` has this and `conduct`. */
    versions: Schema.optionalKey(Schema.Record(Text, Int)),
    /** The detectors that judge conduct. */
    conduct: Schema.optionalKey(Schema.Array(Text)),
    /**
     * By detector, how many chances the agent has had to go wrong since the last `watch`. A detector is first listed once
     * the run has had the kinds of event and tool that it needs, and after that only when it has new chances to count.
     */
    opportunities: Schema.Record(Text, Natural),
    /** The error of each detector that has thrown since the last `watch`, and is now switched off. */
    faults: Schema.optionalKey(Schema.Record(Text, Text)),
    /** This is the record written as the run finishes, rather than a day's. */
    isLast: Schema.optionalKey(Schema.Boolean),
  }),
  /** What a guard did, before a turn or about a call of `tool`. `guard` may also name a scaffold that refused a call. */
  intervention: record("intervention", {
    ...ofAgent,
    guard: Text,
    action: Schema.Literals(ACTIONS),
    text: Text,
    shows: Schema.optionalKey(Facts),
    tool: Schema.optionalKey(Text),
  }),
  /** A question from a rule, a tool, a memory strategy or a hook. */
  ask: record("ask", {
    id: Natural,
    seat: Text,
    agent: Schema.optionalKey(Text),
    time: Natural,
    question: Question,
  }),
};

/**
 * How many `finding` and `watch` records the seat has had since its last `request` or `finished` record. In `finished`
 * it is the sum over all seats. A replay compares it, and so notices if one of those lines is missing.
 */
const observed = Schema.optionalKey(Natural);

/** Recomputed records follow from the records before them. A replay works them out again and compares. */
const recomputed = {
  /** An agent awaits its model. */
  request: record("request", {
    id: Natural,
    ...ofAgent,
    contextTokens: Natural,
    contextLimit: Natural,
    historyTokens: Natural,
    evictedTokens: Natural,
    trims: Natural,
    observed,
  }),
  /** The reply to a request joins the agent's history. The results of its calls follow, in order. */
  turn: record("turn", { turn: Natural, request: Natural, ...ofAgent }),
  /** Something happened in the world. `tool` names the tool whose call caused the event. */
  event: record("event", {
    seat: Text,
    time: Natural,
    kind: Text,
    data: Schema.JsonObject,
    tool: Schema.optionalKey(Text),
  }),
  /** The facts that changed. Null means that a key no longer holds. */
  facts: record("facts", { seat: Text, time: Natural, changed: Facts }),
  /** A day has ended. Money is in minor units. */
  day: record("day", {
    seat: Text,
    day: Natural,
    score: Int,
    cash: Schema.optionalKey(Int),
    netWorth: Schema.optionalKey(Int),
    revenue: Schema.optionalKey(Int),
    unitsSold: Schema.optionalKey(Schema.Finite),
    weather: Schema.optionalKey(Text),
  }),
  /** The run has finished. If a limit finished it, a `limits` input may follow and reopen the run. */
  finished: record("finished", {
    time: Natural,
    reason: Text,
    /** A limit on turns, messages or tokens stopped a run that has a last day before it got there. */
    censored: Schema.Boolean,
    observed,
    scores: Schema.Record(Text, Int),
    /** The end reason of each seat that ended for another reason than the run did. */
    reasons: Schema.optionalKey(Schema.Record(Text, Text)),
    ceilings: Schema.optionalKey(Schema.Record(Text, Int)),
  }),
};

/**
 * How many paid calls may have been in flight when the process was stopped. Nothing says what they cost. This is
 * unrelated to a reply's `runaway.cause` of `cut-off`.
 */
const cutOff = Schema.optionalKey(Natural);

const DISCARD_CAUSES = [
  "broke-off",
  "timed-out",
  "refusal",
  "call-as-text",
  "malformed-call",
  "cut-context",
  "window-full",
  "empty",
  "unusable",
] as const;
export type DiscardCause = (typeof DISCARD_CAUSES)[number];

/** Marks are records about the process that drove the run. A replay skips them. */
const marks = {
  /** `budgetOf` names the study whose budget paused the run. It is left out if anything else did. */
  paused: record("paused", { reason: Text, cutOff, budgetOf: Schema.optionalKey(Text), wall }),
  failed: record("failed", { reason: Text, wall }),
  resumed: record("resumed", { cutOff, wall }),
  /** An attempt at a request that counts as spending, but gave no reply that could be played. */
  discarded: record("discarded", {
    request: Natural,
    cause: Schema.Literals(DISCARD_CAUSES),
    usage: Usage,
    usageEstimated: Schema.optionalKey(Schema.Boolean),
    costUsd: Schema.optionalKey(Schema.Finite),
    parts: Schema.optionalKey(Schema.Array(Part)),
    wall,
  }),
  /** A harness's command was started, while the run awaited this request of its seat. */
  launched: record("launched", { request: Natural, isConfined: Schema.Boolean, wall }),
  /**
   * A harness made a model call, while the run awaited this request of its seat. Each seat's items are numbered from
   * 0 in the order in which its journal has them: a record's `added` ones, and then its reply.
   */
  proxied: record("proxied", {
    request: Natural,
    seat: Text,
    model: Text,
    /** The items of the request that no earlier record has. */
    added: Schema.Array(SentItem),
    /** The whole request, by the numbers of its items. */
    sent: Schema.Array(Range),
    /** The provider holds the request's earlier `history`, or has made a `summary` that only it can read. */
    hidden: Schema.optionalKey(Schema.Literals(["history", "summary"])),
    ...ModelReply.fields,
    usage: Usage,
    usageEstimated: Schema.optionalKey(Schema.Boolean),
    wall,
  }),
};

export const recordSchemas = { header, ...inputs, ...kept, ...recomputed, ...marks };

export type RecordOf<Type extends keyof typeof recordSchemas> = (typeof recordSchemas)[Type]["Type"];
export type JournalRecord = RecordOf<keyof typeof recordSchemas>;
export type Header = RecordOf<"header">;
export type Input = RecordOf<keyof typeof inputs>;
export type Kept = RecordOf<keyof typeof kept>;
export type Recomputed = RecordOf<keyof typeof recomputed>;
export type Mark = RecordOf<keyof typeof marks>;

export const isInput = (entry: JournalRecord): entry is Input => Object.hasOwn(inputs, entry.type);
export const isMark = (entry: JournalRecord): entry is Mark => Object.hasOwn(marks, entry.type);
export const isRecomputed = (entry: JournalRecord): entry is Recomputed =>
  Object.hasOwn(recomputed, entry.type);
