export * from "./config.ts";
export * from "./journal/folder.ts";
export { JournalError, type JournalLine } from "./journal/line.ts";
export * from "./journal/reader.ts";
export type { Header, JournalRecord, RecordOf } from "./journal/records.ts";
export * from "./summary.ts";
