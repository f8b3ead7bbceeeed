/** Says what a run is made of, so that it can be turned into an image and back. */
import { Chance, SearchIndex } from "@longhaul/core";
import { READER_CLASSES, RunTally, WHOLE_HISTORY } from "@longhaul/journal";
import { RunDetectors } from "../detection/run-detectors.ts";
import { SeatDetectors } from "../detection/seat-detectors.ts";
import { USUAL_SALVAGE, WorldNotes } from "../detection/world-notes.ts";
import { Agent } from "../machine/agent.ts";
import { CarriedScaffold } from "../machine/carried-scaffold.ts";
import { Conversation } from "../machine/conversation.ts";
import { DayMarker } from "../machine/day-marker.ts";
import { ForkPoint } from "../machine/fork-point.ts";
import { SeatGuards } from "../machine/guards.ts";
import { History } from "../machine/history.ts";
import { LimitMeter } from "../machine/limit-meter.ts";
import { Memory } from "../machine/memory.ts";
import { type CountTokens, PendingRequests } from "../machine/pending-requests.ts";
import { Player } from "../machine/player.ts";
import { ReplayLog } from "../machine/replay-log.ts";
import { Run } from "../machine/run.ts";
import { RunParts } from "../machine/run-parts.ts";
import { Scaffolds } from "../machine/scaffolds.ts";
import { Seat } from "../machine/seat.ts";
import { SubAgentTask } from "../machine/sub-agent-task.ts";
import { ToolFaults } from "../machine/tool-faults.ts";
import { Toolbox } from "../machine/toolbox.ts";
import { World } from "../machine/world.ts";
import { CacheUse } from "../serving/cache-use.ts";
import { InputGrowth, SideCallSizes } from "../serving/input-growth.ts";
import { ServerMonitor } from "../serving/monitor.ts";
import { agentsOf, type RunSetup } from "../setup/run-setup.ts";
import { copyFrom, type Image, imageOf, type Vocabulary } from "./image.ts";

/**
 * Every class that holds some of a run's state. These use `private` and not `#`, which would hide a field from the
 * snapshot. A run with an instance of any other class gets no snapshot, and the tests of snapshots then fail.
 */
const CLASSES: Vocabulary["classes"] = {
  ...READER_CLASSES,
  Agent,
  CacheUse,
  CarriedScaffold,
  Chance,
  Conversation,
  DayMarker,
  ForkPoint,
  History,
  InputGrowth,
  LimitMeter,
  Memory,
  PendingRequests,
  Player,
  ReplayLog,
  Run,
  RunDetectors,
  RunParts,
  RunTally,
  Scaffolds,
  SearchIndex,
  Seat,
  SeatDetectors,
  SeatGuards,
  ServerMonitor,
  SideCallSizes,
  SubAgentTask,
  ToolFaults,
  Toolbox,
  World,
  WorldNotes,
};

function vocabularyOf(setup: RunSetup, countTokens: CountTokens, salvageShare: unknown): Vocabulary {
  const scaffolds = agentsOf(setup).flatMap((agent) => agent.scaffolds);
  const fixtures = new Map<string, unknown>([
    ...Object.entries({ setup, countTokens, salvageShare, WHOLE_HISTORY, ...USUAL_SALVAGE }),
    ...setup.detectors.map((detector) => [`detector ${detector.name}`, detector] as const),
    ...setup.guards.map(({ guard }) => [`guard ${guard.name}`, guard] as const),
    ...scaffolds.map(({ scaffold }) => [`scaffold ${scaffold.name}`, scaffold] as const),
  ]);
  return { classes: CLASSES, fixtures };
}

/** Makes an image of a run that is between turns, and of whatever goes with it. Throws `NotCopyable`. */
export function imageOfRun(state: { readonly run: Run }, countTokens: CountTokens): Image {
  const { givenSetup, worldNotes } = state.run;
  return imageOf(state, vocabularyOf(givenSetup, countTokens, worldNotes.salvageShare));
}

/** Makes a new run from an image. `setup` must be of the same configuration as that run's. */
export function runFrom<State extends { readonly run: Run }>(
  image: Image,
  setup: RunSetup,
  countTokens: CountTokens,
): State {
  const salvageShare = setup.environment.salvageShare?.bind(setup.environment);
  const state = copyFrom(image, vocabularyOf(setup, countTokens, salvageShare)) as State;
  state.run.resumeFromSnapshot();
  return state;
}
