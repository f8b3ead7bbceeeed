/** Finds the study that a user names. This is the one place that decides which kind it is. */
import { existsSync, readFileSync } from "node:fs";
import { BadInput, unknownName } from "@longhaul/core";
import { readSettingsFile, type SettingsFile } from "@longhaul/journal/settings-file";
import * as Predicate from "effect/Predicate";
import { stringify } from "yaml";
import type { Study } from "./definition.ts";
import { defineGrid } from "./grid.ts";
import {
  defineIncident,
  type Incident,
  type IncidentResult,
  isIncident,
  readyIncidents,
} from "./incident/index.ts";
import type { Definition, Overrides } from "./kind.ts";
import type { ProbedStudy } from "./probes.ts";
import { READY_STUDIES } from "./ready.ts";

/** A study or an incident, given as an object, as a file's path or as a ready one's name. */
export type StudySource = Study | Incident | string;
export type AnyResult = ProbedStudy | IncidentResult;

export interface Written {
  /** The content has not been checked yet. */
  readonly content: unknown;
  readonly file?: SettingsFile;
}

/** A ready name wins over a file or folder that happens to have the same name. */
export function readSource(source: StudySource): Written {
  if (!Predicate.isString(source)) return { content: source };
  const ready = READY_STUDIES.find(({ name }) => name === source);
  if (ready) return { content: ready };
  const path = readyIncidents().get(source) ?? source;
  if (!existsSync(path)) {
    const names = [...READY_STUDIES.map(({ name }) => name), ...readyIncidents().keys()];
    throw new BadInput({ message: `There is no such file. ${unknownName("ready study", source, names)}` });
  }
  const file = readSettingsFile(path, "study", "A study needs a name and a base.");
  return { content: file.content || null, file };
}

export function definitionOf(content: unknown, overrides: Overrides): Definition<AnyResult> {
  return isIncident(content) ? defineIncident(content, overrides) : defineGrid(content, overrides);
}

/** The studies and incidents that can be run by name. */
export function readyDefinitions(): { studies: ReadonlyArray<Study>; incidents: ReadonlyArray<Incident> } {
  const incidents = [...readyIncidents().keys()].map((name) => readSource(name).content as Incident);
  return { studies: READY_STUDIES, incidents };
}

/** The text of a ready study or incident, as a file that a user can save and change. */
export function readyText(name: string): string | undefined {
  const study = READY_STUDIES.find((each) => each.name === name);
  if (study) return stringify(study);
  const path = readyIncidents().get(name);
  return path === undefined ? undefined : readFileSync(path, "utf8");
}
