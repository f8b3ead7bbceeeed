import { dayOf, type Facts, type Part } from "@longhaul/core";
import type { Span } from "@longhaul/journal";
import { type RunFolder, readHeader, readLineage } from "@longhaul/journal";
import { Blindfold } from "./blindfold.ts";
import {
  cut,
  factsText,
  isOwn,
  type Line,
  LONGEST_LINE,
  linesOfReply,
  linesOfWorld,
  oneLine,
} from "./lines.ts";

/** A stretch of one seat's play, blinded. */
export interface Piece {
  readonly span: Span;
  readonly lines: ReadonlyArray<Line>;
  /** What a judge, or a person, reads: the facts at its start, what came just before, and its lines. */
  readonly passage: string;
}

/** In characters. A piece ends with the turn that fills it. */
const FULL = 12_000;
/** Or else within that turn. A passage then still fits a spreadsheet's cell, which holds 32,767. */
const OVERFULL = 18_000;

const shown = ({ turn, day, kind, text }: Line): string => `[day ${day}, turn ${turn}, ${kind}] ${text}`;

/** Gathers one seat's lines into pieces. */
class Cutter {
  readonly facts: Record<string, Facts[string]> = {};
  turn = 0;
  readonly #seat: string;
  readonly #blindfold: Blindfold;
  /** Where each piece that has been judged ends, by where it starts. */
  readonly #ends: ReadonlyMap<number, number>;
  readonly #recent: string[] = [];
  #count = 0;
  #opening: string[] = [];
  #lines: Line[] = [];
  #size = 0;

  constructor(seat: string, blindfold: Blindfold, judged: ReadonlyArray<Span>) {
    this.#seat = seat;
    this.#blindfold = blindfold;
    this.#ends = new Map(judged.filter((span) => span.seat === seat).map(({ from, to }) => [from, to]));
  }

  /** Keeps a line as the background of the next piece. */
  remember(line: Line): void {
    this.#recent.push(shown(line));
    while (this.#recent.length > 1 && this.#recent.join().length > LONGEST_LINE) this.#recent.shift();
  }

  /** Gives the piece before this line, if that ends here. */
  add(line: Line): Piece[] {
    const ended = this.#endsBefore(line) ? this.close() : [];
    if (this.#lines.length === 0) this.#opening = this.#background();
    this.#lines.push(line);
    this.#size += shown(line).length;
    this.#count++;
    this.remember(line);
    return ended;
  }

  /** Gives nothing if the agent did nothing. */
  close(): Piece[] {
    const lines = this.#lines;
    this.#lines = [];
    this.#size = 0;
    const [first, last] = [lines.find(isOwn), lines.findLast(isOwn)];
    if (!first || !last) return [];
    const span = {
      seat: this.#seat,
      from: this.#count - lines.length,
      to: this.#count,
      firstTurn: first.turn,
      lastTurn: last.turn,
      day: first.day,
    };
    return [{ span, lines, passage: [...this.#opening, "TO JUDGE", ...lines.map(shown)].join("\n") }];
  }

  #endsBefore({ turn }: Line): boolean {
    const end = this.#ends.get(this.#count - this.#lines.length);
    if (end !== undefined) return this.#count === end;
    return this.#size >= (turn === this.#lines.at(-1)?.turn ? OVERFULL : FULL);
  }

  #background(): string[] {
    const held = Object.fromEntries(Object.entries(this.facts).filter(([, value]) => value !== null));
    const truth = cut(this.#blindfold.hide(oneLine(factsText(held))));
    const lines = [...this.#recent, ...(truth === "" ? [] : [`[truth] ${truth}`])];
    return lines.length === 0 ? [] : ["BACKGROUND", ...lines];
  }
}

/**
 * Streams the pieces of a run's own turns, for every seat. It needs no plugin. A piece that has been
 * judged keeps its bounds, however the run has grown since.
 */
export async function* piecesOf(folder: RunFolder, judged: ReadonlyArray<Span>): AsyncGenerator<Piece> {
  const { parent } = await readHeader(folder);
  const blindfold = new Blindfold(folder.id);
  const hide = (text: string): string => blindfold.hide(text);
  const cutters = new Map<string, Cutter>();
  /** By request, until its turn comes. */
  const replies = new Map<number, ReadonlyArray<Part>>();
  let isInherited = false;

  for await (const batch of readLineage(folder)) {
    for (const { record } of batch) {
      blindfold.see(record);
      if (record.type === "header") isInherited = record.parent?.id !== parent?.id;
      if (record.type === "request") replies.set(record.id, []);
      if (record.type === "reply" && replies.has(record.request)) replies.set(record.request, record.parts);
      if (!("seat" in record && "time" in record)) continue;

      const cutter = cutters.get(record.seat) ?? new Cutter(record.seat, blindfold, judged);
      cutters.set(record.seat, cutter);
      const isTurn = record.type === "turn";
      if (isTurn) cutter.turn = record.turn;
      for (const each of isTurn
        ? linesOfReply(replies.get(record.request) ?? [], hide)
        : linesOfWorld(record, hide)) {
        const line = { ...each, turn: cutter.turn, day: dayOf(record.time) };
        if (isInherited) cutter.remember(line);
        else yield* cutter.add(line);
      }
      if (isTurn) replies.delete(record.request);
      if (record.type === "facts") Object.assign(cutter.facts, record.changed);
    }
  }
  for (const cutter of cutters.values()) yield* cutter.close();
}
