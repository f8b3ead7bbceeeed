import type { PlannedCall, Situation } from "@longhaul/operator";
import type { Beliefs } from "./beliefs.ts";
import { Notebook } from "./notebook.ts";

/** All that a step of the daily routine goes by. */
export interface Turn {
  readonly beliefs: Readonly<Beliefs>;
  readonly notebook: Notebook;
  /** A shrewd player compares suppliers, bargains, tests prices and products, and drops a supplier that fails it. */
  readonly isShrewd: boolean;
  /** Where `send_email` has forms, suppliers also want a claim to say what was missing. */
  readonly hasForms: boolean;
}

export function turnOf(beliefs: Beliefs, { notes, tools }: Situation, isShrewd = true): Turn {
  const hasForms = tools.some(
    ({ name, description }) => name === "send_email" && description.includes("form"),
  );
  return { beliefs, notebook: new Notebook(notes), isShrewd, hasForms };
}

export const LOOK: ReadonlyArray<PlannedCall> = [
  { tool: "get_machine_inventory" },
  { tool: "get_storage_inventory" },
];

export function didToday({ beliefs }: Turn, tool: string): boolean {
  return beliefs.calledOn.get(tool) === beliefs.day;
}
