/** The labelled mail that the reader is fitted to and tested on. */
import { readdirSync, readFileSync } from "node:fs";
import type { Act, CatalogueEntry, MailText } from "../src/reader/acts.ts";
import { parseMail } from "../src/reader/mail.ts";
import { indexProducts } from "../src/reader/products.ts";
import { describe } from "../src/reader/questions/roles.ts";
import type { Example } from "./course.ts";
import { toLessons } from "./lessons.ts";

export interface Case extends MailText {
  readonly id: string;
  readonly acts: ReadonlyArray<Act>;
}

const COURTESIES = ["Thanks, noted.", "Got it, thank you.", "Received, many thanks.", "Understood."];
const ACKNOWLEDGED_EVERY = 12;

const FOLDER = new URL("../test/fixtures/mail/", import.meta.url);
const contents = (name: string): string => readFileSync(new URL(name, FOLDER), "utf8");

export const CATALOGUE: ReadonlyArray<CatalogueEntry> = JSON.parse(contents("catalogue.json"));
export const FILES = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .sort();

export function casesIn(file: string): Case[] {
  return contents(file)
    .trim()
    .split("\n")
    .map((line): Case => JSON.parse(line));
}

/** No cue for an act was written with these files in view, so only they can measure accuracy. */
export function isFresh(file: string): boolean {
  return file.startsWith("fresh-");
}

/** Replies that ask for nothing, which teach that an inherited subject is not a request. */
function acknowledgements(cases: ReadonlyArray<Case>): Case[] {
  return cases
    .filter((_, at) => at % ACKNOWLEDGED_EVERY === 0)
    .map(({ id, subject }, at) => ({
      id,
      subject: `Re: ${subject}`,
      body: COURTESIES[at % COURTESIES.length] ?? "",
      acts: [],
    }));
}

export function examplesIn(file: string): Example[] {
  const index = indexProducts(CATALOGUE);
  const cases = casesIn(file);
  return [...cases, ...acknowledgements(cases)].map((each) =>
    toLessons(describe(parseMail(index, each)), each.acts),
  );
}
