/** The labelled mail in the fixtures. */
import { readdirSync, readFileSync } from "node:fs";
import type { Act, CatalogueEntry, MailText } from "../src/reader/index.ts";

export interface Case extends MailText {
  readonly id: string;
  readonly acts: ReadonlyArray<Act>;
}

const FIXTURES = new URL("fixtures/", import.meta.url);
const FOLDER = new URL("mail/", FIXTURES);
const contents = (name: string): string => readFileSync(new URL(name, FOLDER), "utf8");
const rowsIn = (name: string) =>
  contents(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const CATALOGUE: ReadonlyArray<CatalogueEntry> = JSON.parse(contents("catalogue.json"));
export const FILES = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .sort();

export const casesIn = (file: string): Case[] => rowsIn(file);

/** A mail that a language model wrote in play, and that version 1 misread. */
export function misread(run: string, turn: number): MailText {
  const { subject, body } = rowsIn("../misread.jsonl").find((row) => row.run === run && row.turn === turn);
  return { subject, body };
}
