import { AgentState } from "./agent.ts";
import { OutsidePlayer } from "./outside-player.ts";
import { SeatState } from "./seat.ts";
import { TurnReader } from "./turn-reader.ts";
import { ContextVisibility } from "./visibility.ts";

/** The classes that hold the turn reader's state. A snapshot copies their fields, so they use `private` and not `#`. */
export const READER_CLASSES = { AgentState, ContextVisibility, OutsidePlayer, SeatState, TurnReader };
