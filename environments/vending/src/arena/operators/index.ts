import type { Model } from "@longhaul/core";
import { operators } from "../../operators/index.ts";

export const arenaOperators: ReadonlyArray<Model> = operators.slice(0, 2);
