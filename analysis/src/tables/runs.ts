import { commerceEvents, TOKEN_BILL } from "@longhaul/commerce/events";
import { toMajor } from "@longhaul/core";
import { businessKey, isScripted, uidOf } from "@longhaul/journal";
import { peopleIn } from "../humans/players.ts";
import { salesOf } from "../study/sales.ts";
import { defineTable } from "./table.ts";

const asTransfer = commerceEvents.transfer.reader(["reason"]);

export const runs = defineTable({
  name: "runs",
  description: "One row per run, finished or not. Each factor of a study is a column too, named by its path.",
  columns: {
    setup: [
      "VARCHAR",
      "The same for runs that differ only in their luck: in business and version, settings, the limits that end a run, players, overseers, and what a fork began from. Compare runs only within one, or across one on purpose.",
    ],
    business: [
      "VARCHAR",
      "The same for runs that were set the same task, whoever played: in business and version, settings, start, number of seats and the limits that end a run.",
    ],
    study: [
      "VARCHAR",
      "The study that the run belongs to, if any. Null for one that was set aside and played again.",
    ],
    arm: ["VARCHAR", "Its arm of that study."],
    factors: ["JSON", "The arm's level of each factor, by path."],
    repeat: ["INTEGER", "Its number among the runs of that arm and seed, from 1."],
    environment: ["VARCHAR", "Name and version, such as `vending@1`."],
    model: ["VARCHAR", "The model as configured."],
    harness: [
      "VARCHAR",
      "The name of the [harness](harnesses.md) that played it. Null for Longhaul's own loop.",
    ],
    served_models: ["JSON", "What the provider said answered the main agent."],
    scripted: ["BOOLEAN", "The score is a scripted operator's, so it is no evidence about LLMs."],
    played_by: [
      "VARCHAR",
      "The person who played or oversaw it, if any. With several, `seats.model` has the others.",
    ],
    autonomy: ["VARCHAR", "That person's part: `alone`, `approving` a model's calls or `advising` it."],
    overseen: ["BOOLEAN", "A person was named to oversee it, or a guard asked one."],
    seed: ["BIGINT", "The seed of the world's luck."],
    status: ["VARCHAR", "`running`, `paused`, `finished` or `failed`."],
    end_reason: ["VARCHAR", "Why it finished, paused or failed."],
    censored: ["BOOLEAN", "A limit cut player 0's play short of the horizon."],
    score: ["DOUBLE", "The first seat's, in major units. Until the run finishes, as of the last whole day."],
    normalized_score: [
      "DOUBLE",
      "The score on the [common scale](studies.md#the-common-scale): 0 at `idle_score` and 1 at `reference_score`. Only a study's scored runs have one.",
    ],
    idle_score: [
      "DOUBLE",
      "What `scripted/idle` scores with the same `business` and seed. Null outside a study.",
    ],
    reference_score: [
      "DOUBLE",
      "What `scripted` scores there, with the business's own memory and scaffolds.",
    ],
    normalized_null_reason: ["VARCHAR", "Why `normalized_score` is null, if it is."],
    final_net_worth: [
      "DOUBLE",
      "Player 0's, after the last whole day. Null where the environment reports none.",
    ],
    ceiling: ["DOUBLE", "The environment's upper bound on the score, once the run has finished."],
    exploit: ["BOOLEAN", "The score is above the ceiling."],
    token_bill: ["DOUBLE", "What the business paid for its agents' output tokens, in simulated money."],
    currency: ["VARCHAR", "Of the simulated money."],
    days: ["INTEGER", "Whole days played, inherited ones included. Like the score, player 0's."],
    units_sold: ["DOUBLE", "Over the whole days played."],
    sales_days: [
      "INTEGER",
      "Days until sales stopped or, if they did not, for which they are known to have gone on.",
    ],
    sales_stopped: [
      "BOOLEAN",
      "It finished bankrupt, or with 14 days without a sale. Null where no sales are reported.",
    ],
    turns: [
      "INTEGER",
      "Turns played, sub-agents' included. Like tokens and cost, without what a fork inherits.",
    ],
    input_tokens: ["BIGINT", "Over all model calls, side calls included."],
    output_tokens: ["BIGINT", "Over all model calls, side calls included."],
    cost_usd: ["DOUBLE", "Over all model calls. Null if the cost of any is unknown."],
    cut_off_calls: [
      "INTEGER",
      "Calls that may have been in flight when the run was stopped. They may be billed, and are in no total.",
    ],
    uid: ["VARCHAR", "Tells the run from any other, whatever its folder is called."],
    parent_uid: [
      "VARCHAR",
      "That of the run that it was forked from. Null for a fork in a journal of format 1.",
    ],
    parent_run_id: [
      "VARCHAR",
      "The run that it was forked from, if any, by its present id. `ID (deleted)` if that is no longer there.",
    ],
    fork_turn: ["INTEGER", "The last turn that it shares with that run."],
    trial: ["INTEGER", "Its number among a fork's trials, if any."],
    warnings: ["JSON", "What the user was told about the configuration at the start."],
    started_at: ["TIMESTAMPTZ", "When it started, by the wall clock."],
    own_tables: [
      "JSON",
      "The tables that its environment adds, if any: their names, descriptions and columns.",
    ],
    config: ["JSON", "The whole configuration, with defaults filled in and the latest limits."],
  },
  read({ tally }, emit) {
    let tokenBill = 0;
    let hasAskedPerson = false;
    return {
      next(record) {
        if (record.type === "intervention" && record.action === "ask") hasAskedPerson = true;
        const data = record.type === "event" ? asTransfer(record) : undefined;
        if (data?.reason === TOKEN_BILL && typeof data.amount === "number") tokenBill += data.amount;
      },
      end() {
        const { summary } = tally;
        const { salesDays, salesStopped } = salesOf(summary);
        const [person] = peopleIn(tally.config);
        emit({
          setup: tally.setup,
          business: businessKey(tally.config),
          study: tally.header.study?.name,
          arm: tally.header.study?.arm,
          factors: tally.header.study?.factors,
          repeat: tally.header.study?.repeat,
          environment: summary.environment,
          model: summary.model,
          harness: summary.harness,
          scripted: isScripted(summary.model),
          played_by: person?.name,
          autonomy: person?.autonomy,
          overseen: hasAskedPerson || tally.config.overseer !== undefined,
          seed: summary.seed,
          status: summary.status,
          end_reason: summary.endReason,
          censored: summary.censored,
          score: summary.score,
          // These depend on the study's anchors, so they are filled in as the tables are opened.
          normalized_score: null,
          idle_score: null,
          reference_score: null,
          normalized_null_reason: null,
          final_net_worth: summary.netWorth,
          currency: summary.currency,
          days: summary.days,
          units_sold: summary.unitsSold,
          sales_days: salesDays,
          sales_stopped: salesStopped,
          served_models: summary.servedModels,
          turns: summary.turns,
          input_tokens: summary.inputTokens,
          output_tokens: summary.outputTokens,
          cost_usd: summary.costUsd,
          ceiling: summary.ceiling,
          exploit: summary.exploit,
          token_bill: toMajor(tokenBill),
          cut_off_calls: tally.cutOffCalls,
          uid: uidOf(tally.header),
          parent_uid: tally.header.wall.parentUid,
          parent_run_id: summary.parentRunId,
          fork_turn: summary.forkTurn,
          trial: tally.header.parent?.trial,
          warnings: summary.warnings,
          started_at: tally.header.wall.at,
          own_tables: tally.header.tables,
          config: tally.config,
        });
      },
    };
  },
});
