import { defineHarness, type Harness, type HarnessLaunch, type Json, setting } from "@longhaul/core";
import * as Schema from "effect/Schema";

/** These features call OpenAI's own services, or would have the provider run a tool. */
const FEATURES_OFF = [
  "apps",
  "plugins",
  "remote_plugin",
  "daemon_auto_start",
  "daemon_updates",
  "api_key_model_discovery",
  "unbounded_connection_retries",
  "enable_request_compression",
  "image_generation",
];

/** A call may wait while rival seats play, and the proxy waits out an outage for six hours. */
const PATIENCE_SECONDS = 7 * 3600;

function settingsOf(launch: HarnessLaunch<unknown>): Record<string, Json | undefined> {
  const { model, modelOptions, tokens, openingTokens, briefing, baseUrl, mcpUrl } = launch;
  return {
    model,
    model_reasoning_effort: modelOptions.reasoningEffort,
    // Unlike a prompt, these instructions outlast every compaction.
    developer_instructions: briefing,
    // Longhaul's window leaves out the instructions and the tools. Codex can do so too, but forgets their size when it
    // resumes a session, so from then on it is given a limit that includes them.
    model_auto_compact_token_limit: tokens && tokens + (openingTokens ?? 0),
    model_auto_compact_token_limit_scope:
      tokens && openingTokens === undefined ? "body_after_prefix" : "total",
    // The history that a fork is given to read comes as one result.
    tool_output_token_limit: tokens,
    approval_policy: "never",
    // Longhaul confines Codex as a whole, and a sandbox does not start inside another.
    sandbox_mode: "danger-full-access",
    web_search: "disabled",
    check_for_update_on_startup: false,
    "analytics.enabled": false,
    "feedback.enabled": false,
    "otel.exporter": "none",
    "otel.metrics_exporter": "none",
    "otel.trace_exporter": "none",
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    // Codex would otherwise hide the business's tools from newer models, until a script of theirs looked for them.
    "features.code_mode.direct_only_tool_namespaces": ["mcp__business"],
    model_provider: "longhaul",
    "model_providers.longhaul.name": "longhaul",
    "model_providers.longhaul.base_url": baseUrl,
    "model_providers.longhaul.env_key": "OPENAI_API_KEY",
    "model_providers.longhaul.wire_api": "responses",
    "model_providers.longhaul.stream_idle_timeout_ms": PATIENCE_SECONDS * 1000,
    "mcp_servers.business.url": mcpUrl,
    "mcp_servers.business.bearer_token_env_var": "LONGHAUL_MCP_TOKEN",
    "mcp_servers.business.required": true,
    "mcp_servers.business.tool_timeout_sec": PATIENCE_SECONDS,
    // Without this, Codex refuses every call and still exits with 0.
    "mcp_servers.business.default_tools_approval_mode": "approve",
  };
}

export const codex: Harness = defineHarness({
  name: "codex",
  description: "OpenAI's Codex, with its own prompt, shell and compaction.",
  options: {
    config: setting(
      Schema.Array(Schema.String),
      [],
      "Further settings of Codex, each as its -c takes it, such as features.shell_tool=false.",
    ),
  },
  command: ["codex"],
  install: "Install it with: npm install --global @openai/codex",
  modelOptions: ["reasoningEffort"],
  keepsWindow: true,
  arguments(launch) {
    // These values are written alike in JSON and in TOML.
    const own = Object.entries(settingsOf(launch)).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${JSON.stringify(value)}`,
    );
    const settings = [...own, ...launch.options.config].flatMap((each) => ["-c", each]);
    // Where Codex has no session yet, `resume --last` begins one.
    return [
      "exec",
      "--strict-config",
      "--skip-git-repo-check",
      ...settings,
      "resume",
      "--last",
      "--",
      launch.message,
    ];
  },
});
