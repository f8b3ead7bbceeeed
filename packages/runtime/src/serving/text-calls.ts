import { type Part, type ToolSpec, textOf } from "@longhaul/core";

/** How the chat templates of Hermes, Qwen, Llama, Mistral, DeepSeek, Kimi, gpt-oss, Gemma and others open a call. */
const MARKUP =
  /<\W{0,2}(?:\w+:)?(?:tool|function)[_▁]?(?:call|use|request)|<function[= ]|<invoke |<\|python_tag\|>|\[TOOL_(?:CALLS|REQUEST)\]|\bto=functions\.|```tool_(?:code|call)/i;
const NAME_IN_JSON = /"(?:name|tool|function)"\s*:\s*"([\w-]+)"/g;
/** A line that is nothing but `tool(name=…)` or `[tool(name=…)]`, as Llama 4 and Gemma write calls. */
const PYTHON_CALL = /^\[?([\w-]+)\((?:\w+ ?=.*)?\)\]?$/gm;

/**
 * Whether a reply calls one of the tools in its text, as it does when its server parses no calls. A
 * sub-agent's report may well quote a call, so in one of those only a template's own markup counts.
 */
export function hasCallAsText(
  parts: ReadonlyArray<Part>,
  tools: ReadonlyArray<ToolSpec>,
  mayBeReport = false,
): boolean {
  // A server that parses reasoning but not calls may file the whole reply under reasoning.
  const text = textOf(parts).trim() || textOf(parts, "reasoning");
  const names = tools.map(({ name }) => name);
  if (MARKUP.test(text)) return names.some((name) => text.includes(name));
  if (mayBeReport) return false;
  return [...text.matchAll(NAME_IN_JSON), ...text.matchAll(PYTHON_CALL)].some(([, name = ""]) =>
    names.includes(name),
  );
}

export const NO_TOOL_PARSER =
  "It writes its calls as text, so its server has no tool parser for it. Start vLLM with --enable-auto-tool-choice and --tool-call-parser, SGLang with --tool-call-parser, or llama.cpp with --jinja. On Ollama or a router, choose a model or host that supports tools.";

export const WRONG_TOOL_PARSER =
  'Its server could not read any of its calls, so the tool parser or chat template may not suit it. With "modelOptions.toolChoice: required", most servers hold it to the right form.';
