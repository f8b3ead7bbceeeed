import { readdirSync, readFileSync } from "node:fs";
import { pathOf } from "./servers.ts";

/** A fenced block, or one command of an `sh` block. */
export interface Step {
  readonly language: string;
  /** Under which the page has the reader save it. */
  readonly file: string | undefined;
  readonly text: string;
}

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(pathOf("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const FENCE = /^ *```(\w*)(?: title="(.+)")?.*\n([^]*?)^ *```$/gm;

const read = (page: string): string => readFileSync(pathOf(page), "utf8");

export const proseOf = (page: string): string => read(page).replace(FENCE, "");

export function stepsOf(page: string): Step[] {
  return [...read(page).matchAll(FENCE)].flatMap(([, language = "", file, block = ""]) =>
    (language === "sh" && !file ? commandsOf(block) : [block]).map((text) => ({ language, file, text })),
  );
}

function commandsOf(block: string): string[] {
  return block
    .replace(/\\\n\s*/g, "")
    .split("\n")
    .filter((line) => /^\s*[^\s#]/.test(line));
}

export function linksOf(page: string): string[] {
  const targets = Array.from(proseOf(page).matchAll(/\]\(([^)\s]+)\)/g), ([, target = ""]) => target);
  return targets.filter((target) => !/^\w+:/.test(target));
}

/** As GitHub makes them from headings. */
export function anchorsOf(page: string): string[] {
  return Array.from(proseOf(page).matchAll(/^#+ (.+)$/gm), ([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}
