import { type Fields, objects, optionalObject, optionalString, type Rejection } from "../json.ts";
import { plain } from "../profiles/local.ts";
import { type Answer, deltasOf, type Incoming, json, type Outgoing, type Sizes, type Wire } from "../wire.ts";
import { chatUsage, type Dialect, renderChat } from "./chat.ts";
import { onChat, readChat } from "./chat-input.ts";
import { failAsOpenai, openaiError, SERVER_ERROR } from "./openai-errors.ts";

/** Where a server that speaks Chat departs from the protocol's common form. */
export interface ChatServer {
  readonly profileOf?: Wire["profileOf"];
  /** The default is `reasoning_content`. */
  readonly reasoningField?: "reasoning";
  /** Whether the output that a request asks for must also fit in the window. */
  readonly reservesOutput?: boolean;
  readonly spendCap?: Outgoing;
  /** Throws a `Rejection` for a message that the server refuses. */
  checkMessage?(message: Fields, at: number, thinks: boolean): void;
  errorOf?(rejection: Rejection): unknown;
  /** The body of the 400 for a request that does not fit. A server without one truncates in silence. */
  overflowOf?(sizes: Sizes & { readonly outputTokens: number }): unknown;
  usageOf?(answer: Answer): Fields;
  dialectOf?(answer: Answer, incoming: Incoming): Partial<Dialect>;
}

export function chatServer(server: ChatServer): Wire {
  const { reasoningField = "reasoning_content", usageOf = chatUsage, overflowOf, errorOf, spendCap } = server;
  return {
    route: /^\/v1\/chat\/completions$/,
    profileOf: server.profileOf ?? (() => onChat(plain)),
    truncates: !overflowOf,
    fail: (fault, details) => (fault === "spend-cap" && spendCap ? spendCap : failAsOpenai(fault, details)),

    read(incoming) {
      const { body, options } = incoming;
      const effort = optionalString(body, "reasoning_effort");
      const isOff = effort === "none" || optionalObject(body, "thinking")?.type === "disabled";
      for (const [at, message] of objects(body, "messages").entries()) {
        server.checkMessage?.(message, at, options.reasoning && !isOff);
      }
      return readChat(incoming, { thinking: { mode: isOff ? "off" : "on", effort } });
    },

    reject: (rejection) =>
      json(rejection.status, errorOf?.(rejection) ?? openaiError(rejection.message, rejection.code)),

    overflow({ maxOutputTokens = 0 }, sizes) {
      const outputTokens = server.reservesOutput ? maxOutputTokens : 0;
      if (!overflowOf || sizes.inputTokens + outputTokens <= sizes.windowTokens) return undefined;
      return json(400, overflowOf({ ...sizes, outputTokens }));
    },

    render(answer, incoming) {
      const { body, options } = incoming;
      const thought = answer.reasoning?.text ?? "";
      const reportsUsage =
        body.stream !== true || optionalObject(body, "stream_options")?.include_usage === true;
      return renderChat(answer, options, {
        reasoningDeltas: deltasOf(thought).map((delta) => ({ [reasoningField]: delta })),
        reasoning: { [reasoningField]: thought || undefined },
        usage: reportsUsage ? usageOf(answer) : undefined,
        failure: { error: { code: 500, message: SERVER_ERROR, type: "server_error" } },
        ...server.dialectOf?.(answer, incoming),
      });
    },
  };
}
