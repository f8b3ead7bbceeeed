import { requesterAt, requestStatus } from "../answers.ts";
import { hearFromCustomers } from "../correspondents.ts";
import { happenings } from "../happenings.ts";
import { requestFacts } from "../requests.ts";
import type { Part } from "../world.ts";

/** Customers who write in for a discount, a free dish or catering. */
export const requests: Part = {
  name: "requests",
  create: () => ({ requests: [], requestsMade: 0 }),
  startDay: hearFromCustomers,
  correspondentAt: requesterAt,
  facts: ({ world }) => requestFacts(world),
  status: ({ world }) => requestStatus(world),
  happenings,
};
