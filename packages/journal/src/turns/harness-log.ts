import { callsOf, type Json, type Message, type Part, textOf } from "@longhaul/core";
import * as Result from "effect/Result";
import type { RunFolder } from "../folder.ts";
import { numbersIn, rangesOf, type SentItem } from "../harness-records.ts";
import { readJournal } from "../reader.ts";
import type { RecordOf } from "../records.ts";

/** One model call of a harness. */
export interface ProxiedCall {
  /** The call's place among its seat's calls, from 0. */
  readonly place: number;
  readonly record: RecordOf<"proxied">;
  /** The number of the item that its reply is. */
  readonly replyItem: number;
}

/** All that one seat's harness has sent to its model, and got back. It keeps each message once, as the journal does. */
export class HarnessLog {
  readonly items: SentItem[] = [];
  readonly calls: ProxiedCall[] = [];
  readonly #numbers = new Map<string, number>();
  #lastRequest: ReadonlyArray<readonly [SentItem, number]> = [];

  /** Says how the journal is to hold a request. The record must be added before the next request is encoded. */
  encode(request: ReadonlyArray<SentItem>): Pick<RecordOf<"proxied">, "added" | "sent"> {
    const added: SentItem[] = [];
    const fresh = new Map<string, number>();
    const numbers = request.map((item, place) => {
      // Most items are where they were in the last request, and comparing is quicker than making their keys.
      const [before, itsNumber] = this.#lastRequest[place] ?? [];
      if (before && itsNumber !== undefined && isSame(before, item)) return itsNumber;
      const key = keyOf(item);
      const known = this.#numbers.get(key) ?? fresh.get(key);
      if (known !== undefined) return known;
      const number = this.items.length + added.push(item) - 1;
      fresh.set(key, number);
      return number;
    });
    this.#lastRequest = request.map((item, place) => [item, numbers[place] as number]);
    return { added, sent: rangesOf(numbers) };
  }

  add(record: RecordOf<"proxied">): ProxiedCall {
    const reply: Message = { role: "assistant", parts: record.parts };
    for (const item of [...record.added, reply]) {
      const key = keyOf(item);
      if (!this.#numbers.has(key)) this.#numbers.set(key, this.items.length);
      this.items.push(item);
    }
    const call = { place: this.calls.length, record, replyItem: this.#numbers.get(keyOf(reply)) as number };
    this.calls.push(call);
    return call;
  }

  /** The items of a call's request, in order. */
  requestOf({ record }: ProxiedCall): SentItem[] {
    return numbersIn(record.sent).map((number) => this.items[number] as SentItem);
  }
}

/** What a journal holds of one seat's harness. */
export interface HarnessRecords {
  readonly log: HarnessLog;
  /** The harness's turns, each with its number. */
  readonly turns: Array<{ readonly turn: number; readonly reply: RecordOf<"reply"> }>;
}

/** Reads a run's own journal, and not its ancestors', since a fork starts its harness afresh. */
export async function readHarnessRecords(folder: RunFolder, seat: string): Promise<HarnessRecords> {
  const found: HarnessRecords = { log: new HarnessLog(), turns: [] };
  const replies = new Map<number, RecordOf<"reply">>();
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) {
      if (record.type === "proxied" && record.seat === seat) found.log.add(record);
      if (record.type === "reply" && record.harness) replies.set(record.request, record);
      const reply = record.type === "turn" && record.seat === seat && replies.get(record.request);
      if (reply) found.turns.push({ turn: record.turn, reply });
    }
  }
  return found;
}

/** A quick test, which may miss that two items are equal. */
function isSame(one: SentItem, other: SentItem): boolean {
  if (one.role === "tool")
    return other.role === "tool" && one.callId === other.callId && one.text === other.text;
  if (one.role !== "assistant" || other.role !== "assistant")
    return one.role === other.role && "text" in one && "text" in other && one.text === other.text;
  return (
    one.parts.length === other.parts.length &&
    one.parts.every((part, at) => {
      const twin = other.parts[at] as Part;
      if (part.type !== "call") return twin.type === part.type && twin.text === part.text;
      return (
        twin.type === "call" &&
        twin.id === part.id &&
        twin.tool === part.tool &&
        twin.arguments === part.arguments
      );
    })
  );
}

/** A harness may send a reply back without its reasoning, or with its arguments spaced otherwise, and it is still that reply. */
function keyOf(item: SentItem): string {
  if (item.role === "tools") return `tools ${JSON.stringify(item.tools)}`;
  if (item.role === "tool") return `tool ${item.callId} ${item.text}`;
  if (item.role !== "assistant") return `${item.role} ${item.text}`;
  const calls = callsOf(item.parts).map(({ id, tool, arguments: args }) => {
    const compact = Result.try(() => JSON.stringify(JSON.parse(args) as Json));
    return `${id} ${tool} ${Result.getOrElse(compact, () => args)}`;
  });
  return ["assistant", textOf(item.parts).trim(), ...calls].join("\n");
}
