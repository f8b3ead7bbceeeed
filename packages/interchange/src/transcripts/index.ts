export { type Imported, importTranscript, type TranscriptRequest } from "./import.ts";
export { readTranscripts } from "./read.ts";
