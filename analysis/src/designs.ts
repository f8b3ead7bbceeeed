/** A design says what a study set out to measure. Each kind of study keeps its designs in files of its own. */
import { BadInput } from "@longhaul/core";
import { incidentDesigns } from "./incident/design.ts";
import { type DesignFiles, studyDesigns } from "./study/design.ts";

interface Named {
  readonly name: string;
}

export const DESIGN_KINDS: ReadonlyArray<Omit<DesignFiles<Named>, "write">> = [studyDesigns, incidentDesigns];

/** The names of all designs in a runs folder, of whatever kind. */
export function designNames(runsDir: string): string[] {
  return DESIGN_KINDS.flatMap((kind) => kind.names(runsDir));
}

/** Throws `BadInput` if a design of another kind has the name, because SQL could not tell their runs apart. */
export function saveDesign<Content extends Named>(
  kind: DesignFiles<Content>,
  runsDir: string,
  design: Content,
): void {
  const rival = DESIGN_KINDS.find((other) => other !== kind && other.names(runsDir).includes(design.name));
  if (rival)
    throw new BadInput({
      message: `${rival.title} in ${runsDir} has the name "${design.name}" already. Choose another.`,
    });
  kind.write(runsDir, design);
}
