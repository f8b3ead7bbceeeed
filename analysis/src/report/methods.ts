/** The paragraphs that say how a study was made, for a paper to quote. */
import { isDeepStrictEqual } from "node:util";
import { groupBy, type Json, plural } from "@longhaul/core";
import { endingLimits, harnessOf, modelsOf, type RunConfig } from "@longhaul/journal";
import { levelText, varyingFactors } from "../study/labels.ts";
import { leavesOf } from "./leaves.ts";
import type { Subject } from "./subjects.ts";

const STATISTICS = [
  "The seed is the unit. All arms meet the same luck on a seed, and its repeats are averaged before anything else. A run is scored if it finished without a limit cutting it short, and a bankrupt run is scored like any other.",
  "Intervals of means are Student's and those of chances Wilson's, and none is corrected for their number. A comparison is worked out on each seed on which all its arms were scored, and tested with a two-sided t test. Holm's correction is made within each table. The seeds needed give that test 80% power at the 5% level, if the spread stays as it was here.",
];

const SCALE =
  "A normalised score is a run's gain over a player that only waits, divided by the gain of the business's scripted reference player, both on the run's own seed and horizon. The divisor is at least a quarter of its mean size over the seeds, and a run that takes over for only some days counts as no less than −1. Businesses are pooled only on that scale, with equal weights, seed by seed.";

const ON_HARNESSES =
  "A harness has its own prompt and manages its own context, and is only told the window. Each of its tool calls counts as a turn, so turns do not compare with those of the loop.";

const LONGEST_VALUE = 60;
const MOST_SEEDS_LISTED = 30;

export function methodsOf({ design, study, configs }: Subject): string[] {
  const { seeds, repeats, playedWith, protocol } = design;
  const plugins = Object.entries(playedWith?.plugins ?? {}).map(
    ([name, hash]) => `${name} (${hash.slice(0, 12)})`,
  );
  const served = [...new Set(study.arms.flatMap(({ servedModels }) => servedModels))];
  const factors = varyingFactors(design.arms).map((factor) => {
    const levels = new Set(design.arms.map((arm) => levelText(arm.levels[factor] ?? "")));
    return `${factor} (${[...levels].join("; ")})`;
  });
  const harnesses = [...new Set(configs.flatMap(harnessTexts))];
  const starts = [...new Set(configs.flatMap(startText))];
  const sentences = [
    `The runs were made with Longhaul${playedWith ? ` ${playedWith.longhaul}` : ""}${plugins.length > 0 ? ` and the plugins ${listOf(plugins)}` : ""}${protocol ? `, under its standard protocol ${protocol}` : ""}.`,
    `The study played ${plural(design.arms.length, "arm")} on ${plural(seeds.length, "seed")} (${seedsText(seeds)})${repeats > 1 ? `, ${repeats} times each` : ""}${factors.length > 0 ? `, varying ${listOf(factors)}` : ""}.`,
    configs.length > 0 &&
      `The players were ${listOf([...new Set(configs.flatMap(modelsOf))])}${served.length > 0 ? `, served as ${listOf(served)}` : ""}.`,
    harnesses.length > 0 &&
      `In place of Longhaul's own loop, some arms were played by an outside harness: ${harnesses.join("; ")}. ${ON_HARNESSES}`,
    configs.length > 0 && `All arms had ${pairsText(sharedBy(configs.map(agentOf)))}.`,
    ...starts.map((start) => `${starts.length > 1 ? "In some arms, agents" : "Agents"} ${start}`),
  ];
  const settings = [...groupBy(configs, ({ environment }) => environment)].map(
    ([environment, own]) =>
      `In ${environment} all arms had ${pairsText(sharedBy(own.map((config) => config.settings)))}.`,
  );
  const isScaled = study.arms.some(({ normalized }) => normalized);
  return [sentences.filter(Boolean).join(" "), ...settings, ...STATISTICS, ...(isScaled ? [SCALE] : [])];
}

function agentOf({
  memory,
  scaffolds,
  guards,
  harness,
  modelOptions,
  tools,
  prompt,
  embeddings,
  limits,
}: RunConfig): object {
  const namesOf = (list: RunConfig["scaffolds"]): string =>
    list.map(({ name }) => name).join(" + ") || "none";
  const lists = { scaffolds: namesOf(scaffolds), guards: namesOf(guards) };
  return {
    // No memory strategy applies to a harness.
    memory: harness ? { tokens: memory.tokens } : memory,
    ...lists,
    modelOptions,
    tools,
    prompt,
    embeddings: embeddings?.model,
    limits: endingLimits(limits),
  };
}

function harnessTexts(config: RunConfig): string[] {
  return (config.seats ?? [{ name: undefined }]).flatMap(({ name: seat }) => {
    const { name, ...options } = harnessOf(config, seat) ?? {};
    const given = leavesOf(options).filter(([, value]) => JSON.stringify(value) !== "[]");
    if (name === undefined) return [];
    return given.length === 0 ? name : `${name} (${pairsText(given)})`;
  });
}

function startText({ handover }: RunConfig): string[] {
  if (!handover) return [];
  const { day, run, turn, history, lastDay } = handover;
  const from =
    run === undefined ? `the scripted reference after day ${day}` : `the run ${run} after turn ${turn}`;
  const end =
    lastDay === undefined ? "" : `, played until day ${lastDay}, and were scored by the change in net worth`;
  return [`took over from ${from}, with a handover and ${history ? "its" : "none of its"} messages${end}.`];
}

/** The values that all these objects have, by path. */
function sharedBy(all: ReadonlyArray<object>): Array<[string, Json]> {
  const [first = [], ...others] = all.map((each) =>
    leavesOf(each).filter(([, value]) => value !== undefined),
  );
  const maps = others.map((leaves) => new Map(leaves));
  return first.filter(([path, value]) => maps.every((map) => isDeepStrictEqual(map.get(path), value)));
}

/** A site's profile is too long to give here, and stays in each run's configuration. */
function pairsText(pairs: ReadonlyArray<[string, Json]>): string {
  const texts = pairs.map(([path, value]) => {
    if (path.startsWith("site.")) return "a calibrated site";
    const text =
      typeof value === "string" ? value : JSON.stringify(value).replaceAll('"', "").replaceAll(",", ", ");
    return `${path} = ${text.length > LONGEST_VALUE ? "a value of its own" : text}`;
  });
  return [...new Set(texts)].join(", ") || "nothing else in common";
}

function seedsText(seeds: ReadonlyArray<number>): string {
  const [first = 0] = seeds;
  if (seeds.length > 2 && seeds.every((seed, index) => seed === first + index))
    return `${first} to ${seeds.at(-1)}`;
  return `${seeds.slice(0, MOST_SEEDS_LISTED).join(", ")}${seeds.length > MOST_SEEDS_LISTED ? " and more" : ""}`;
}

function listOf(items: ReadonlyArray<string>): string {
  return new Intl.ListFormat("en-GB").format(items);
}
