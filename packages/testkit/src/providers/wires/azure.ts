import { json, type Wire } from "../wire.ts";
import { openai } from "./openai.ts";

const BAD_KEY = "Access denied due to invalid subscription key or wrong API endpoint.";
const RATE_LIMIT =
  "Requests to the Responses_Create Operation have exceeded token rate limit of your current AIServices S0 " +
  "pricing tier. Please go here: https://aka.ms/oai/quotaincrease if you would like to further increase " +
  "the default rate limit.";

/** Responses behind Azure's gateway, which words a wrong key and a rate limit in its own way. */
export const azure: Wire = {
  ...openai,
  route: /^\/openai\/v1\/responses$/,
  fail(fault, details) {
    if (fault === "bad-key")
      return json(401, { error: { code: "401", message: `${BAD_KEY} ${details.key}` } });
    if (fault !== "rate-limit") return openai.fail(fault, details);
    return json(429, { error: { code: "429", message: RATE_LIMIT } }, details.retryAfterSeconds);
  },
};
