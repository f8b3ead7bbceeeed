/*
 * Plays a harness's seat. To the run, a harness is like a model: it is given the result of its last call, and replies
 * with its next. In between it may call its real model through the proxy, as often as the limits allow.
 */
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BadInput, plural, quote, Unavailable } from "@longhaul/core";
import { type RecordOf, readHarnessRecords } from "@longhaul/journal";
import {
  type HarnessMove,
  type HarnessPlayer,
  type HarnessSeat,
  MOST_DISCARDS,
  wallNow,
} from "@longhaul/runtime";
import { type Answer, type Arguments, CallQueue } from "../mcp/call-queue.ts";
import { BRIEFING } from "../mcp/shared-game.ts";
import { folderOf, Launch } from "./launch.ts";
import { latestHistory, newsIn, openingOf } from "./news.ts";
import type { CallPermit } from "./proxy.ts";
import { isWithheld, Recorder } from "./recorder.ts";

/** The cost limits are checked before each call, so this many calls is how far a harness can overshoot them. */
const MOST_CALLS_AT_ONCE = 4;
/** A cost limit would never stop a free model that only talks to its harness. */
const MOST_CALLS_FOR_A_MOVE = 200;

/** A call that the harness has sent to the MCP server. */
interface ToolCall {
  readonly tool: string;
  readonly args: Arguments;
  readonly answer: (answer: Answer) => void;
}

export async function openPlayer(seat: HarnessSeat): Promise<HarnessPlayer> {
  return new SeatedHarness(seat, new Recorder(seat, await readHarnessRecords(seat.runFolder, seat.name)));
}

class SeatedHarness implements HarnessPlayer {
  readonly #seat: HarnessSeat;
  readonly #recorder: Recorder;
  readonly #mostRestarts = numberFrom("LONGHAUL_HARNESS_RESTARTS", 20);
  readonly #idleSeconds = numberFrom("LONGHAUL_HARNESS_IDLE_SECONDS", 600);
  /** This emits whenever anything changes that somebody may be waiting for. */
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #closed = new AbortController();
  #move: HarnessMove | undefined;
  #launch: Launch | undefined;
  #homeName = "";
  /** The harness's home is new in mid-run, and it has yet to move. */
  #isTakingOver = false;
  /** The call that waits to be made, and the one that has been made and waits for its result. */
  #sent: ToolCall | undefined;
  #made: ToolCall | undefined;
  /** The harness may call its model only while the run awaits its move, so that each call belongs to a request. */
  #mayCallModel = false;
  #callsInFlight = 0;
  #callsForMove = 0;
  #stopsInARow = 0;
  #withheldInARow = 0;
  #fault: string | undefined;
  #lastRefusal: string | undefined;

  constructor(seat: HarnessSeat, recorder: Recorder) {
    this.#seat = seat;
    this.#recorder = recorder;
  }

  async move(move: HarnessMove): Promise<RecordOf<"reply">> {
    [this.#move, this.#callsForMove] = [move, 0];
    this.#recorder.meter.addHistory(move.request.messages);
    // A guard or an incident may empty the agent's context. A harness then gets a new home, and keeps its work folder.
    const homeName = move.trims === 0 ? "home" : `home-${move.trims}`;
    if (homeName !== this.#homeName) await this.#stop();
    this.#homeName = homeName;
    this.#made?.answer(newsIn(move.request.messages));
    this.#made = undefined;

    while (true) {
      const launch = this.#launch ?? (await this.#start(move));
      await this.#untilItActs(launch);
      if (this.#sent) return this.#take(this.#sent, move);
      if (this.#fault !== undefined) throw new Unavailable({ message: this.#fault });
      const lastWords = await this.#afterStop(launch, move);
      if (lastWords) return lastWords;
    }
  }

  async close(): Promise<void> {
    this.#fault ??= "The run has stopped.";
    this.#closed.abort();
    await this.#stop();
  }

  #take(call: ToolCall, { id }: HarnessMove): RecordOf<"reply"> {
    [this.#made, this.#sent] = [call, undefined];
    [this.#stopsInARow, this.#isTakingOver, this.#lastRefusal] = [0, false, undefined];
    return this.#recorder.turnOf(
      { type: "call", id: "", tool: call.tool, arguments: JSON.stringify(call.args) },
      id,
    );
  }

  /** Waits until the harness sends a call, stops or falls silent, and then until its model calls have been journaled. */
  async #untilItActs(launch: Launch): Promise<void> {
    const hasActed = (): boolean =>
      Boolean(this.#sent) || this.#fault !== undefined || launch.exitCode !== undefined;
    let isSilent = false;
    const timer = setTimeout(() => {
      isSilent = this.#callsInFlight === 0;
      this.#changed();
    }, this.#idleSeconds * 1000);
    const refresh = (): void => void timer.refresh();
    this.#changes.on("change", refresh);
    this.#mayCallModel = !hasActed();
    this.#changed();
    await this.#until(() => isSilent || hasActed());
    this.#mayCallModel = false;
    this.#changes.off("change", refresh);
    clearTimeout(timer);
    await this.#until(() => this.#callsInFlight === 0);
  }

  /** A harness that stops because its model only talked has played a turn, as that reply would be in Longhaul's loop. */
  async #afterStop({ exitCode, process }: Launch, move: HarnessMove): Promise<RecordOf<"reply"> | undefined> {
    const how = exitCode === undefined ? `was silent for ${this.#idleSeconds} s` : `exited with ${exitCode}`;
    const lastWords = exitCode === 0 ? this.#recorder.lastWords(move.id) : undefined;
    await this.#stop();
    if (++this.#stopsInARow > this.#mostRestarts) {
      const refusal =
        this.#lastRefusal === undefined ? "" : ` A request of its was refused: ${this.#lastRefusal}`;
      const output = process.tail.trim() === "" ? "" : ` Its output ends: ${process.tail.trim()}`;
      const isBlind =
        this.#seat.harness.isConfined && /no module|cannot find|not found|no such file/i.test(output);
      const advice = isBlind
        ? ' Beside the files that its command names, it can read only those in "harness.read".'
        : "";
      this.#fault = `${this.#name} was started ${plural(this.#stopsInARow, "time")} without making a call, and last ${how}.${advice}${refusal}${output}`;
      if (!lastWords) throw new Unavailable({ message: this.#fault });
    } else if (exitCode !== 0)
      move.warn(
        `${this.#name} ${how}, and is started again. Its output is in the run's folder, under harness/.`,
      );
    return lastWords;
  }

  async #start(move: HarnessMove): Promise<Launch> {
    const { harness, models, version } = this.#seat;
    const { messages, tools } = move.request;
    const { warn, note } = move;
    if (this.#fault !== undefined) throw new Unavailable({ message: this.#fault });
    if (!harness.isConfined)
      warn(`${this.#name} is not confined, so it could read the journal and your keys.`);
    await note({ type: "launched", request: move.id, isConfined: harness.isConfined, wall: wallNow() });
    this.#closed.signal.throwIfAborted();
    const hasHome = existsSync(join(folderOf(this.#seat), this.#homeName));
    this.#isTakingOver ||= !hasHome && messages.some(({ role }) => role === "assistant");
    this.#recorder.noteRestart();

    const launch = new Launch(this.#seat, this.#homeName, () => this.#changed());
    this.#launch = launch;
    const calls = new CallQueue((tool, args) => this.#answer(launch, tool, args));
    const served = {
      options: { version, warn },
      instructions: "These tools run your business.",
      tools: [...tools, BRIEFING],
      call: calls.call.bind(calls),
    };
    const onRefusal = (message: string): void => {
      this.#lastRefusal = message;
      warn(`${this.#name} had a request refused. ${message}`);
    };
    const owner = { models, warn, onRefusal, permit: () => this.#permit(launch) };
    const news = {
      message: openingOf(messages, this.#isTakingOver),
      openingTokens: this.#recorder.openingTokens,
    };
    await launch.start(served, owner, move.request, news);
    return launch;
  }

  async #stop(): Promise<void> {
    const launch = this.#launch;
    [this.#launch, this.#sent, this.#made] = [undefined, undefined, undefined];
    this.#changed();
    await launch?.end();
  }

  /** Answers a call to the MCP server. That of a harness that has been stopped is never answered. */
  #answer(launch: Launch, tool: string, args: Arguments): Promise<Answer> {
    return new Promise((answer) => {
      if (launch !== this.#launch) return;
      if (tool === BRIEFING.name) return answer(this.#briefing);
      this.#sent = { tool, args, answer };
      this.#changed();
    });
  }

  /** The history is given only on taking over, since it would otherwise undo the harness's own trims. */
  get #briefing(): Answer {
    const { messages } = (this.#move as HarnessMove).request;
    const { harness, countTokens } = this.#seat;
    const latest = this.#isTakingOver
      ? latestHistory(messages, harness.tokens ?? Infinity, countTokens)
      : newsIn(messages).texts;
    return { texts: [this.#seat.agent.profile.briefing, ...latest], isError: false };
  }

  async #permit(launch: Launch): Promise<CallPermit | undefined> {
    const isFree = (): boolean => this.#mayCallModel && this.#callsInFlight < MOST_CALLS_AT_ONCE;
    while (launch === this.#launch && !isFree()) await once(this.#changes, "change");
    if (launch !== this.#launch) return undefined;
    this.#callsInFlight++;
    const { id, maySpend, note, warn } = this.#move as HarnessMove;
    const permit: CallPermit = {
      signal: this.#closed.signal,
      mayRetry: maySpend,
      record: (call) => {
        const record = this.#recorder.recordOf(call, id);
        this.#withheldInARow = isWithheld(record) ? this.#withheldInARow + 1 : 0;
        if (this.#withheldInARow >= MOST_DISCARDS)
          permit.fail(
            `${record.model}: Its provider refused ${MOST_DISCARDS} requests in a row, or answered them with nothing. If a resume fares no better, fork an earlier turn.`,
          );
        if (record.usageEstimated)
          warn(
            `${this.#name} got a reply without token counts, so its cost is an estimate. See usage_estimated.`,
          );
        return note(record);
      },
      fail: (message) => void (this.#fault ??= message),
      release: () => {
        this.#callsInFlight--;
        this.#changed();
      },
    };
    if (++this.#callsForMove > MOST_CALLS_FOR_A_MOVE)
      permit.fail(`${this.#name} made ${MOST_CALLS_FOR_A_MOVE} model calls without a move in the business.`);
    // The driver knows which limit was reached, and gives that as the reason.
    else if (!(await maySpend())) permit.fail("It may spend no more.");
    if (this.#fault === undefined) return permit;
    permit.release();
    return undefined;
  }

  get #name(): string {
    return `The harness ${quote(this.#seat.harness.config.name)}`;
  }

  #changed(): void {
    this.#changes.emit("change");
  }

  async #until(isMet: () => boolean): Promise<void> {
    while (!isMet()) await once(this.#changes, "change");
  }
}

function numberFrom(variable: string, usual: number): number {
  const text = process.env[variable]?.trim() || String(usual);
  if (Number(text) >= 0 && Number(text) <= 1e6) return Number(text);
  throw new BadInput({ message: `${variable} must be a number up to a million, not ${quote(text)}.` });
}
