/** What passes between a live run and the real world. All of it is journaled. */

import type { SaleLine } from "@longhaul/calibration";
import type { Json, Minor, Time } from "@longhaul/core";

type Prices = Readonly<Record<string, Minor>>;

/** Somebody in the owner's directory. */
export type Entry = {
  readonly name: string;
  readonly address: string;
  readonly text: string;
  /** Only of a supplier. */
  readonly terms?: { readonly prices: Prices; readonly leadDays: number; readonly minimumOrder: Minor };
};

/** The parts of the owner's file that may change while the business runs. */
export type HouseRules = {
  readonly directory: ReadonlyArray<Entry>;
  /** Addresses, and domains as `@example.com`. */
  readonly allow: ReadonlyArray<string>;
  readonly byHand: ReadonlyArray<string>;
};

export type Incoming = {
  /** The same for the same mail, wherever the server files it. */
  readonly key: string;
  readonly messageId: string | null;
  readonly name: string;
  readonly address: string;
  readonly subject: string;
  readonly body: string;
  readonly isAutomatic: boolean;
  /** By product, the unit prices that it names. */
  readonly prices: Prices;
};

export type Outgoing = {
  readonly id: number;
  readonly to: string;
  readonly subject: string;
  readonly body: string;
};

export type Dispatch = {
  readonly id: number;
  /** A deferred mail has certainly not gone, and is tried again. A refused one never will go. */
  readonly outcome: "sent" | "deferred" | "refused" | "uncertain";
  readonly reason: string;
  /** What it orders, by the mail reader. */
  readonly items: ReadonlyArray<{ readonly product: string; readonly units: number }>;
  /** The reader saw what may be an order, and was not sure of it. */
  readonly mayOrder?: boolean;
};

export type Row = Pick<SaleLine, "day" | "minute" | "units" | "amount" | "payment"> & {
  /** The same for the same row, whichever export it is in. */
  readonly key: string;
  /** As the export has it, and as the market does. */
  readonly name: string | null;
  readonly product: string | null;
};

/** A person's word from the task desk. Without a task it corrects the books. */
export type Word = {
  readonly file: string;
  readonly task?: string;
  readonly approved: boolean;
  readonly note: string;
  readonly changes: Readonly<Record<string, Json>>;
};

/** How far the mailbox has been read. */
export type Bookmark = { readonly validity: string; readonly uid: number };

export type Request = { readonly send: Outgoing } | { readonly until: Time };

export type Answer = {
  readonly now: Time;
  readonly rules?: HouseRules;
  readonly dispatch?: Dispatch;
  readonly words?: ReadonlyArray<Word>;
  readonly mail?: ReadonlyArray<Incoming>;
  readonly bookmark?: Bookmark;
  readonly rows?: ReadonlyArray<Row>;
  /** A new way to read exports, and the keys that it gives to rows which have been taken already. */
  readonly reading?: Readonly<Record<string, Json>>;
  readonly rekeyed?: ReadonlyArray<string>;
  /** What a person should look into. */
  readonly troubles?: ReadonlyArray<string>;
};
