/** What the server says of itself over HTTP, at the paths that OpenEnv's validator and trainers read. */
import { type Environment, environmentId } from "@longhaul/core";

const field = (type: string | string[], description: string): object => ({ type, description });

const SCHEMAS = {
  action: {
    // By this title verifiers knows to ask for the tools, and to show them to its model.
    title: "CallToolAction",
    type: "object",
    properties: {
      type: { const: "call_tool", default: "call_tool" },
      tool_name: field("string", "The tool to call."),
      arguments: field("object", "Its arguments."),
    },
    required: ["tool_name"],
  },
  observation: {
    title: "CallToolObservation",
    type: "object",
    properties: {
      tool_name: field("string", "The tool that was called."),
      result: field("string", "Its result, and anything else that the agent has been told since."),
      ok: field("boolean", "This is false if the call was refused."),
    },
    required: ["tool_name", "result", "ok"],
  },
  reset_observation: {
    title: "OpeningObservation",
    type: "object",
    properties: {
      briefing: field("string", "The system prompt."),
      history: field("array", "The predecessor's messages, in the form of Chat Completions."),
      text: field("string", "What the agent is told first."),
    },
    required: ["briefing", "text"],
  },
  state: {
    title: "State",
    type: "object",
    properties: {
      episode_id: field(["string", "null"], "The id that the reset gave, or else the server's own."),
      run_id: field(["string", "null"], "The stored run, if the episode has a journal."),
      step_count: field("integer", "The calls made so far."),
      seed: field("integer", "It sets all the episode's luck."),
      terminated: field("boolean", "The business has ended by its own rules."),
      truncated: field("boolean", "Play was cut off while the business could have gone on."),
      total_reward: field("number", "The sum of the rewards so far."),
      reason: field(["string", "null"], "Why the episode is done."),
      score: field(["number", "null"], "The final score."),
    },
    required: ["episode_id", "step_count"],
  },
};

/** The validator reads this as the version of OpenEnv's HTTP interface, and not as the server's own. */
const INTERFACE_VERSION = "1.0.0";

/** Gives each path's document. */
export function documentsFor(environment: Environment, version: string): ReadonlyMap<string, object> {
  const name = environmentId(environment);
  const operation = (summary: string): object => ({ summary, responses: { 200: { description: "JSON" } } });
  const paths = {
    "/health": { get: operation("Says that the server is up.") },
    "/metadata": { get: operation("Names the business.") },
    "/schema": { get: operation("Gives the forms of actions, observations and the state.") },
    "/mcp": { post: operation("Lists and calls tools for OpenEnv's MCPToolClient.") },
  };
  const info = { title: name, version: INTERFACE_VERSION, description: "Episodes are played at /ws." };
  return new Map<string, object>([
    ["/health", { status: "healthy" }],
    ["/metadata", { name, description: environment.description, version }],
    ["/schema", SCHEMAS],
    ["/openapi.json", { openapi: "3.1.0", info, paths }],
  ]);
}
