import type { ToolSpec } from "@longhaul/core";
import { formatNotes, type Notes } from "./notes.ts";
import type { PlannedCall } from "./operator.ts";
import type { Reading } from "./reading.ts";

/** A scaffold as a place to keep notes. */
export interface Store {
  /** Brings back all the notes. */
  readonly read: PlannedCall;
  readonly writeTool: string;
  write(reading: Reading<unknown>, notes: Notes): PlannedCall[];
}

/** Entries are added until this many times as many are stored as are still current. */
const WASTE_BEFORE_REWRITE = 1.5;
const MOST_VECTOR_ENTRIES = 12;

const everything = (reading: Reading<unknown>, notes: Notes): string =>
  formatNotes({ ...Object.fromEntries(reading.notes), ...notes });

export const STORES: ReadonlyArray<Store> = [
  {
    read: { tool: "read_scratchpad" },
    writeTool: "write_scratchpad",
    write(reading, notes) {
      const isWasteful = (reading.storedNotes ?? 0) > WASTE_BEFORE_REWRITE * reading.notes.size;
      const args = isWasteful
        ? { text: everything(reading, notes), replace: true }
        : { text: formatNotes(notes) };
      return [{ tool: this.writeTool, args: args as PlannedCall["args"] }];
    },
  },
  {
    read: { tool: "read_key_value" },
    writeTool: "write_key_value",
    write(_, notes) {
      return Object.entries(notes).map(([key, value]) => ({
        tool: this.writeTool,
        args: { key, value: JSON.stringify(value) },
      }));
    },
  },
  {
    // A search brings back only so many entries, so it merges them before there are more.
    read: { tool: "read_vector", args: { query: "notes", count: 2 * MOST_VECTOR_ENTRIES } },
    writeTool: "write_vector",
    write(reading, notes) {
      const merged = reading.entryIds.size < MOST_VECTOR_ENTRIES ? [] : [...reading.entryIds];
      const text = `Notes\n${merged.length > 0 ? everything(reading, notes) : formatNotes(notes)}`;
      return [
        { tool: this.writeTool, args: { text } },
        ...merged.map((id) => ({ tool: "delete_vector", args: { id } })),
      ];
    },
  },
];

/** The handiest of those on offer. */
export function storeAmong(tools: ReadonlyArray<ToolSpec>): Store | undefined {
  return STORES.find(({ read, writeTool }) => offers(tools, read.tool) && offers(tools, writeTool));
}

export function offers(tools: ReadonlyArray<ToolSpec>, tool: string): boolean {
  return tools.some(({ name }) => name === tool);
}
