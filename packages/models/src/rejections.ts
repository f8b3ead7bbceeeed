import type { ModelOptions } from "@longhaul/core";

type Effort = NonNullable<ModelOptions["reasoningEffort"]>;

/**
 * The parts of a request that have another form, or can be done without, by the words in which servers
 * reject them. A rejection is free, so trying is safer than a table of models that is soon out of date.
 */
const FEATURES = {
  summary: /reasoning\.summary|reasoning summaries/i,
  encryptedReasoning: /encrypted content is not supported/i,
  thinkingStyle:
    /adaptive thinking is not supported|thinking\.type\.enabled\W+is not supported|tag 'adaptive'/i,
  missingReasoning:
    /reasoning_content.{0,60}(?:missing|must be passed back)|missing.{0,10}reasoning_content/i,
  returnedReasoning: /messages.{0,200}\breasoning(?:_content)?\W.{0,60}(?:unsupported|not permitted)/is,
  cacheMarkers: /cache_control|cachePoint|prompt caching/i,
  capName: /use '?max_completion_tokens/i,
  temperature: /temperature/i,
  toolChoice: /tool_?choice/i,
};
const EFFORT =
  /effort|thinking[_ ]?(?:level|budget)|does not support thinking|Budget \d+ is invalid|reasoningConfig/i;

/** What to try in place of each effort, nearest first. No model is made to stop reasoning unasked. */
const NEAREST: Readonly<Record<Effort, ReadonlyArray<Effort>>> = {
  none: ["minimal", "low"],
  minimal: ["low"],
  low: ["medium"],
  medium: ["high"],
  high: ["medium"],
  xhigh: ["high", "medium"],
};

/** What one model has rejected so far. */
export type Rejected = ReadonlySet<keyof typeof FEATURES | Effort>;

/** With the next thing that an error complains of. Undefined when no change of ours would answer it. */
export function withRejection(rejected: Rejected, error: string, asked: ModelOptions): Rejected | undefined {
  const sent = acceptedOptions(asked, rejected, () => {});
  const features = Object.keys(FEATURES) as Array<keyof typeof FEATURES>;
  const feature = features.find((each) => {
    const isUnsent = (each === "temperature" || each === "toolChoice") && sent[each] === undefined;
    return !isUnsent && !rejected.has(each) && FEATURES[each].test(error);
  });
  const effort = sent.reasoningEffort;
  const namesEffort = effort !== undefined && (EFFORT.test(error) || error.includes(`'${effort}'`));
  const culprit = feature ?? (namesEffort ? effort : undefined);
  return culprit && new Set([...rejected, culprit]);
}

/** The options that are nearest to those asked for, of what the model has not rejected. */
export function acceptedOptions(
  asked: ModelOptions,
  rejected: Rejected,
  adjusted: (message: string) => void,
): ModelOptions {
  const options = { ...asked };
  for (const name of ["temperature", "toolChoice"] as const)
    if (options[name] !== undefined && rejected.has(name)) options[name] = leftOut(name, adjusted);
  const effort = asked.reasoningEffort;
  if (effort === undefined || !rejected.has(effort)) return options;
  const nearest = NEAREST[effort].find((each) => !rejected.has(each));
  if (nearest === undefined) leftOut("reasoningEffort", adjusted);
  else adjusted(`"modelOptions.reasoningEffort" is "${nearest}", since the model does not take "${effort}".`);
  return { ...options, reasoningEffort: nearest };
}

export function leftOut(option: string, adjusted: (message: string) => void): undefined {
  adjusted(`"modelOptions.${option}" is left out, since the model would not take it.`);
}
