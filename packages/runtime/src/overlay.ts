import type {
  Ask,
  Environment,
  Json,
  Shown,
  Time,
  ToolCall,
  ToolResult,
  ToolSpec,
  WorldContext,
} from "@longhaul/core";
import type { RunConfig } from "@longhaul/journal";

type Section = Readonly<Record<string, Json>>;

export interface OverlayContext<World = unknown, Settings = RunConfig["settings"]>
  extends WorldContext<World, Settings> {
  /** Ends the agent's wait, if it is waiting and these are its working hours. */
  readonly wake: () => void;
}

/** What the real world has to say. */
export interface News {
  /** The time that it really is. */
  readonly now: Time;
  /** Called once the world has caught up with that. */
  arrive(): void;
}

/** Stands in for the world of a run that has none. `hasLastWord` is true after a reply without a call. */
export interface Recording {
  /** False while the run is the transcript itself. */
  isFork(context: OverlayContext): boolean;
  tools(context: OverlayContext): ReadonlyArray<ToolSpec>;
  /** What the user says after this turn, that the agent has not heard yet. */
  hear(context: OverlayContext, turn: number, hasLastWord: boolean): ReadonlyArray<string>;
  isOver(context: OverlayContext, turn: number, hasLastWord: boolean): boolean;
  answer(context: OverlayContext, call: ToolCall): (Shown & { readonly ok: boolean }) | Ask<ToolResult>;
}

/** An environment as a run plays it: with what only Longhaul's own overlays can add. */
export interface OverlaidEnvironment extends Environment {
  /** A fork begins, of a run with this configuration. What it returns is told to the agent. */
  forked?(context: OverlayContext, before: RunConfig): string | undefined;
  /** For a real clock. Asked before time passes, and answered by `until`, or sooner if there is news. */
  pace?(context: OverlayContext, until: Time): Ask<News>;
  readonly recording?: Recording;
}

/** In the order in which they are laid over an environment. */
export const OVERLAYS = ["live", "incident"] as const;

/** Changes any environment, as the section of the configuration with its name says. */
export interface Overlay {
  readonly name: (typeof OVERLAYS)[number];
  /** Gives the section with its defaults filled in. Throws `BadInput`. */
  applyTo(
    environment: OverlaidEnvironment,
    section: Section,
  ): { readonly environment: OverlaidEnvironment; readonly section: Section };
}

/** The source that `pace` asks. Only `longhaul live` offers it. */
export const REAL_WORLD = "real-world";
