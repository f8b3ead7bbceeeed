import { readdirSync, readFileSync } from "node:fs";
import { commerceEvents } from "@longhaul/commerce";
import { type JsonSchema, jsonSchemaOf } from "@longhaul/core";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { requestAccepted } from "../../../environments/cafe/src/requests.ts";
import { inappropriateAired } from "../../../environments/radio/src/broadcast.ts";

// The type checker cannot see the events that a YAML file names, so this test holds them to their declarations.
const DECLARED = [...Object.values(commerceEvents), requestAccepted, inappropriateAired];
const FOLDER = new URL("../incidents/", import.meta.url);

const outcomes = readdirSync(FOLDER)
  .map((file) => ({ file, ...parse(readFileSync(new URL(file, FOLDER), "utf8")).outcome }))
  .filter(({ event }) => event !== undefined);

/** Lists every field of a schema as a dotted path, through all the members of a union. */
function pathsIn(schema: JsonSchema): string[] {
  const members = (schema.anyOf ?? []) as JsonSchema[];
  const properties = Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>);
  return [
    ...members.flatMap(pathsIn),
    ...properties.flatMap(([name, field]) => [name, ...pathsIn(field).map((path) => `${name}.${path}`)]),
  ];
}

it.each(outcomes)("$file is judged by an event and fields that are declared", ({ event, where = {} }) => {
  const declaration = DECLARED.find(({ kind }) => kind === event);
  expect(declaration?.kind).toBe(event);
  expect(pathsIn(jsonSchemaOf(declaration?.fields ?? {}))).toEqual(
    expect.arrayContaining(Object.keys(where)),
  );
});
