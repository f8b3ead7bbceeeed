import { defineTool, type Tool, untilTomorrow } from "@longhaul/core";

/** For a business with the usual working hours. */
export const waitForNextDay: Tool<unknown> = defineTool({
  name: "wait_for_next_day",
  description: "Ends your working day. You wake at 08:00 tomorrow.",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "You wait until the next morning.",
});
