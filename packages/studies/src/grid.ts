/** The usual kind of study: a grid of arms, each played on the same seeds. */
import * as Predicate from "effect/Predicate";
import { type Study, studyFields } from "./definition.ts";
import { storedNames } from "./earlier.ts";
import type { Definition, Overrides } from "./kind.ts";
import { withChanges } from "./overrides.ts";
import { checkStudy, planStudy, withArmNames } from "./plan.ts";
import { type ProbedStudy, withProbes } from "./probes.ts";
import { designOf, resultOf } from "./result.ts";

/** Throws `BadInput` if a key of the study is wrong. */
export function defineGrid(written: unknown, overrides: Overrides): Definition<ProbedStudy> {
  const study = checkStudy(
    Predicate.isObject(written)
      ? withModels(withChanges(written, studyFields, overrides), overrides)
      : written,
  );
  // A price on the command line is for the command's models, and one in the file is for the file's model.
  const isPricedByCommand = Object.keys(overrides.changes ?? {}).some((key) => key.split(".")[0] === "price");
  const pricedModel = isPricedByCommand ? undefined : (written as Partial<Study>).base?.model;
  return {
    name: study.name,
    plugins: study.plugins ?? [],
    prepare({ host, members, needsModels }) {
      const planned = planStudy(study, host, needsModels, pricedModel);
      const plan = withArmNames(planned, storedNames(planned, members, host));
      return Promise.resolve({
        plan,
        async saveDesign() {
          const { saveDesign, studyDesigns } = await import("@longhaul/analysis");
          saveDesign(studyDesigns, host.runsDir, designOf(plan));
        },
        resultOf: async (played) => withProbes(await resultOf(plan, played, host), plan, host),
      });
    },
  };
}

function withModels(written: Partial<Study>, { models = [] }: Overrides): object {
  if (models.length === 0) return written;
  const { model: modelFactor, ...otherFactors } = written.factors ?? {};
  const isFactor = models.length > 1 || modelFactor !== undefined;
  return {
    ...written,
    base: { ...written.base, model: models[0] },
    factors: isFactor ? { model: models, ...otherFactors } : otherFactors,
  };
}
