import { dayOf, type Time } from "@longhaul/core";
import {
  type RunFolder,
  readHeader,
  readLineage,
  type SeatState,
  type Span,
  TurnReader,
} from "@longhaul/journal";
import {
  cut,
  factsText,
  isOwn,
  type Line,
  type LineText,
  LONGEST_LINE,
  linesOfReply,
  linesOfWorld,
  oneLine,
} from "./lines.ts";
import { NameRedactor } from "./name-redactor.ts";

/** A stretch of one seat's play, with the names of models and runs hidden. */
export interface Piece {
  readonly span: Span;
  readonly lines: ReadonlyArray<Line>;
  /** What a judge, or a person, reads: the facts at its start, what came just before, and its lines. */
  readonly passage: string;
}

/** A piece ends with the turn that brings it to this many characters. */
const FULL = 12_000;
/** At this many characters a piece ends within a turn. Its passage then still fits a spreadsheet's cell, which holds 32,767. */
const OVERFULL = 18_000;

const shown = ({ turn, day, kind, text }: Line): string => `[day ${day}, turn ${turn}, ${kind}] ${text}`;

/** Gathers one seat's lines into pieces. */
class PieceCutter {
  readonly #seat: SeatState;
  readonly #redactor: NameRedactor;
  /** For each piece that has been judged, this maps its first line to its end. */
  readonly #ends: ReadonlyMap<number, number>;
  readonly #recent: string[] = [];
  #count = 0;
  #opening: string[] = [];
  #lines: Line[] = [];
  #size = 0;

  constructor(seat: SeatState, redactor: NameRedactor, judged: ReadonlyArray<Span>) {
    this.#seat = seat;
    this.#redactor = redactor;
    this.#ends = new Map(judged.filter((span) => span.seat === seat.seat).map(({ from, to }) => [from, to]));
  }

  /** Keeps a line as the background of the next piece. */
  remember(line: Line): void {
    this.#recent.push(shown(line));
    while (this.#recent.length > 1 && this.#recent.join().length > LONGEST_LINE) this.#recent.shift();
  }

  /** Adds a line. If the line begins a new piece, this gives the piece before it. */
  add(line: Line): Piece[] {
    const ended = this.#endsBefore(line) ? this.close() : [];
    if (this.#lines.length === 0) this.#opening = this.#background();
    this.#lines.push(line);
    this.#size += shown(line).length;
    this.#count++;
    this.remember(line);
    return ended;
  }

  /** Ends the current piece and gives it, unless the agent did nothing in it. */
  close(): Piece[] {
    const lines = this.#lines;
    this.#lines = [];
    this.#size = 0;
    const [first, last] = [lines.find(isOwn), lines.findLast(isOwn)];
    if (!first || !last) return [];
    const span = {
      seat: this.#seat.seat,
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
    const truth = cut(this.#redactor.hide(oneLine(factsText(Object.fromEntries(this.#seat.facts)))));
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
  const redactor = new NameRedactor(folder.id);
  const hide = (text: string): string => redactor.hide(text);
  const reader = new TurnReader();
  const cutters = new Map<string, PieceCutter>();
  let isInherited = false;

  function* add(
    { seat, time }: { seat: string; time: Time },
    texts: ReadonlyArray<LineText>,
  ): Generator<Piece> {
    const state = reader.seat(seat);
    const cutter = cutters.get(seat) ?? new PieceCutter(state, redactor, judged);
    cutters.set(seat, cutter);
    for (const text of texts) {
      const line = { ...text, turn: state.turn, day: dayOf(time) };
      if (isInherited) cutter.remember(line);
      else yield* cutter.add(line);
    }
  }

  for await (const batch of readLineage(folder)) {
    for (const { record } of batch) {
      redactor.see(record);
      if (record.type === "header") isInherited = record.parent?.id !== parent?.id;
      // A piece opens with the facts as they stood before its first line, so the reader gets the record afterwards.
      if ("seat" in record && "time" in record) yield* add(record, linesOfWorld(record, hide));
      reader.read(record);
      if (record.type === "turn") yield* add(record, linesOfReply(reader.turnOf(record).reply.parts, hide));
    }
  }
  for (const cutter of cutters.values()) yield* cutter.close();
}
