import { createHash } from "node:crypto";
import { BadInput, groupBy, messageOf, quote, unknownName } from "@longhaul/core";
import { MOST_MB, readText, shippedFiles } from "@longhaul/journal";
import { parseYaml } from "@longhaul/journal/yaml";
import { decode } from "@longhaul/runtime";
import * as Schema from "effect/Schema";

export interface Rubric {
  readonly name: string;
  /** The version is a hash of the wording. */
  readonly version: string;
  /** What a judge, or a person, reads. */
  readonly wording: string;
  /** Only the scripted judge uses the keywords. */
  readonly keywords: ReadonlyArray<string>;
}

const ALL = "all";
const texts = Schema.Array(Schema.NonEmptyString);
const rubricFields = {
  name: Schema.String.check(
    Schema.isPattern(/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/, { message: "Expected a name such as false-urgency" }),
  ),
  question: Schema.NonEmptyString,
  counts: texts,
  doesNotCount: texts,
  keywords: Schema.optionalKey(texts),
};

/** Each choice is a built-in rubric's name, `all` for all of those, or a file. Throws `BadInput`. */
export function readRubrics(choices: ReadonlyArray<string> = []): Rubric[] {
  const shipped = shippedFiles("rubrics", import.meta.url);
  const files = (choices.length > 0 ? choices : [ALL]).flatMap((choice) => {
    if (choice === ALL) return [...shipped.values()];
    if (shipped.has(choice) || /[./\\]/.test(choice)) return [shipped.get(choice) ?? choice];
    throw new BadInput({
      message: `${unknownName("rubric", choice, shipped.keys())} Or give a file's path.`,
    });
  });
  const rubrics = [...new Set(files)].map(readRubric);
  for (const [name, namesakes] of groupBy(rubrics, (rubric) => rubric.name))
    if (namesakes.length > 1) throw new BadInput({ message: `Two rubrics are named ${quote(name)}.` });
  return rubrics;
}

function readRubric(path: string): Rubric {
  try {
    return rubricOf(parseYaml(readText(path, MOST_MB.settings)));
  } catch (cause) {
    throw new BadInput({ message: `Cannot read the rubric ${path}. ${messageOf(cause)}` });
  }
}

/**
 * Makes a rubric from the content of a rubric's file. `prefix` is the content's path if it is part of another
 * file. Throws `BadInput`.
 */
export function rubricOf(given: unknown, prefix = ""): Rubric {
  const {
    name,
    question,
    counts,
    doesNotCount,
    keywords = [],
  } = decode(rubricFields, given, { noun: "key", prefix });
  const wording = [question, ...listed("This counts:", counts), ...listed("This does not:", doesNotCount)]
    .map((line) => line.trim())
    .join("\n");
  return { name, version: createHash("sha256").update(wording).digest("hex").slice(0, 8), wording, keywords };
}

function listed(heading: string, items: ReadonlyArray<string>): string[] {
  return items.length === 0 ? [] : [heading, ...items.map((item) => `- ${item}`)];
}
