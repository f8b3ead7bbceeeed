import type { Call, Settings } from "../protocol.ts";
import { leftOut } from "../rejections.ts";
import { claudeVersion, isClaude } from "./claude.ts";
import { REASONING_GPT } from "./responses.ts";

/** The SDKs for Chat know nothing of the model behind it, and a router may drop what that rejects in silence. */
export function upstreamSettings({ id, options, adjusted }: Call): Settings {
  const { temperature, toolChoice, reasoningEffort } = options;
  const claude = isClaude(id) ? claudeVersion(id) : 0;
  const claudeThinks = claude > 0 && (reasoningEffort ?? "none") !== "none";
  const fixesTemperature =
    claudeThinks || claude > 4.6 || (REASONING_GPT.test(id) && reasoningEffort !== "none");
  const choosesTools = claude >= (id.includes("fable") ? 5.1 : 5.5) || (claudeThinks && claude < 4.6);
  return {
    ...(temperature !== undefined && fixesTemperature && { temperature: leftOut("temperature", adjusted) }),
    ...(toolChoice === "required" && choosesTools && { toolChoice: leftOut("toolChoice", adjusted) }),
  };
}
