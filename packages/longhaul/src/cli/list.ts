import { BadInput, plural, unknownName } from "@longhaul/core";
import { playerOf, type RunSummary } from "@longhaul/journal";
import { readyText } from "@longhaul/studies";
import { parse } from "yaml";
import { type Described, type Listing, list } from "./listing.ts";
import { columns, print, printJson } from "./output.ts";
import { moneyOf } from "./progress.ts";
import type { Shared } from "./root.ts";

export async function listCommand(
  { name }: { readonly name: string | undefined },
  shared: Shared,
): Promise<void> {
  const listing = await list(shared);
  if (name === undefined) return shared.json ? printJson(listing) : print(overview(listing, shared));
  const all = [
    ...listing.environments,
    ...listing.memory,
    ...listing.scaffolds,
    ...listing.detectors,
    ...listing.guards,
    ...listing.harnesses,
    ...listing.models,
  ];
  const item = all.findLast((each) => each.name === name || each.name.startsWith(`${name}@`));
  if (item) return shared.json ? printJson(item) : print(details(item));
  const file = readyText(name);
  if (file !== undefined) return shared.json ? printJson(parse(file)) : print(file.trimEnd());
  const names = [...all, ...listing.studies, ...listing.incidents].map((each) => each.name);
  throw new BadInput({ message: unknownName("name", name, names) });
}

function section(title: string, rows: ReadonlyArray<ReadonlyArray<string>>): string[] {
  return rows.length === 0 ? [] : [`${title}\n${columns(rows)}`];
}

const rowOf = ({ name, description }: Described): string[] => [name, description];

function runRow(run: RunSummary): string[] {
  return [
    run.id,
    run.environment,
    playerOf(run),
    run.status,
    plural(run.days, "day"),
    run.score === null ? "" : moneyOf(run, run.score),
  ];
}

function overview(
  {
    environments,
    memory,
    scaffolds,
    detectors,
    guards,
    harnesses,
    models,
    studies,
    incidents,
    runs,
  }: Listing,
  shared: Shared,
): string {
  return [
    ...section("Environments", environments.map(rowOf)),
    ...section("Memory strategies", memory.map(rowOf)),
    ...section("Scaffolds", scaffolds.map(rowOf)),
    ...section("Detectors", detectors.map(rowOf)),
    ...section("Guards", guards.map(rowOf)),
    ...section("Harnesses", harnesses.map(rowOf)),
    ...section("Models", models.map(rowOf)),
    ...section("Ready studies", studies.map(rowOf)),
    ...section("Ready incidents", incidents.map(rowOf)),
    ...section(`Runs in ${shared.runs}`, runs.map(runRow)),
    "`longhaul list NAME` shows the settings and scripted players of one of them, or a study's or an incident's file.",
  ].join("\n\n");
}

function details(item: Described & Partial<Listing["environments"][number]>): string {
  return [
    `${item.name}: ${item.description}`,
    ...section(
      item.operators ? "Settings (a fork may change those with *)" : "Options",
      item.settings.map((setting) => [
        `${setting.name}${item.operators && setting.forkable ? "*" : ""}`,
        JSON.stringify(setting.default),
        setting.description,
      ]),
    ),
    ...section("Scripted players", item.operators?.map(rowOf) ?? []),
    ...section(
      "Happenings, for incidents",
      item.happenings?.map(({ name, description, settings }) => [
        name,
        `${description} Takes ${settings.map((each) => each.name).join(", ") || "nothing"}.`,
      ]) ?? [],
    ),
  ].join("\n\n");
}
