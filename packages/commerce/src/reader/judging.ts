/** A mail whose purpose is settled, and whose goods are now being judged. */
import { decide, type Weights } from "./model.ts";
import type { Purpose } from "./questions/purpose.ts";
import { askRole, type Described, type Role } from "./questions/roles.ts";
import type { Item } from "./stance.ts";

export interface Judging {
  readonly weights: Weights;
  readonly mail: Described;
  readonly purpose: Purpose;
}

export function chanceOf(role: Role, item: Item, { weights, mail, purpose }: Judging): number {
  if (role !== "count" && !purpose.includes(role)) return 0;
  return decide(weights, askRole(role, item, mail, purpose)).chance((isSo) => isSo);
}
