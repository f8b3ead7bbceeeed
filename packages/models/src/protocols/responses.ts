import type { Call, Protocol, Settings } from "../protocol.ts";

export const REASONING_GPT = /^(?:openai\/)?(?:o\d|gpt-[5-9](?!-chat))/;

/** OpenAI's Responses API, wherever it is hosted. */
export const responses: Omit<Protocol, "open"> = { optionsKey: "openai", isStrictByDefault: true, settings };

function settings({ id, options: { reasoningEffort }, rejected }: Call): Settings {
  // The id of an Azure deployment is its owner's choice, and may say nothing about the model.
  const isUnknown = !REASONING_GPT.test(id) && !/^(?:ft:|chat)?gpt-/.test(id);
  const reasons = REASONING_GPT.test(id) || (isUnknown && reasoningEffort !== undefined);
  return {
    own: {
      // Nothing is stored at the provider, so the journal alone can rebuild any request.
      store: false,
      reasoningEffort,
      ...(reasons && reasoningEffort !== "none" && !rejected.has("summary") && { reasoningSummary: "auto" }),
      ...(isUnknown && reasons && { forceReasoning: true }),
      ...(isUnknown && !rejected.has("encryptedReasoning") && { include: ["reasoning.encrypted_content"] }),
    },
  };
}
