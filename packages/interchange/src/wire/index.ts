export { type WireReply, wireReplyOf } from "./reply.ts";
export { type WireRequest, wireRequestOf } from "./request.ts";
