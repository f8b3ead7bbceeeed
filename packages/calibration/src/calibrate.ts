import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { parse } from "node:path";
import { BadInput, decodeFields, rethrowWithPath } from "@longhaul/core";
import { writeWholeWith } from "@longhaul/journal";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { type Fit, type FitOptions, fitFields, fitSite } from "./fit/index.ts";
import { bad } from "./sales/options.ts";

export interface CalibrateOptions extends FitOptions {
  /** Where the profile goes: `NAME.site.json` in the working folder when left out, and nowhere if null. */
  readonly out?: string | null | undefined;
}

export interface Calibration extends Fit {
  /** Where the profile went. */
  readonly out: string | null;
}

const optionFields = { ...fitFields, out: Schema.optional(Schema.NullOr(Schema.String)) };

/** Fits a site to a till or vending export, and writes its profile for `settings.site`. */
export async function calibrate(file: string, options: CalibrateOptions = {}): Promise<Calibration> {
  const checked = Result.getOrThrowWith(decodeFields(optionFields, options, { noun: "option" }), bad);
  const { out = `${parse(file).name}.site.json`, ...fitting } = checked;
  const fit = await fitSite(file, fitting).catch(rethrowWithPath(file));
  if (out !== null) await save(fit, file, out).catch(rethrowWithPath(out));
  return { ...fit, out };
}

async function save({ profile }: Fit, file: string, out: string): Promise<void> {
  // The files are compared by inode, which also catches a link or another spelling of the path.
  const [input, output] = [file, out].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  if (output && output.dev === input?.dev && output.ino === input.ino)
    throw new BadInput({ message: "This is the sales file itself. Name another with --out." });
  await writeWholeWith(out, (draft) => writeFile(draft, `${JSON.stringify(profile, null, 2)}\n`));
}
