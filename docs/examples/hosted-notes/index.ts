// A scaffold whose notes live in an HTTP service at NOTES_URL. server.js, beside this file, is one.
import {
  askSource,
  definePlugin,
  defineScaffold,
  defineSource,
  defineTool,
  type Json,
  type ScaffoldContext,
  Schema,
  text,
} from "longhaul";

// A service is not rewound for a fork, and other runs share it. So each run searches only its own ids.
type Context = ScaffoldContext<{ ids: string[] }>;

/** Whatever this throws pauses the run, and a resume asks again. */
async function post<Answer>(path: string, body: Json, answer: Schema.Decoder<Answer>): Promise<Answer> {
  // Options and requests are journaled, so addresses and keys come from the environment.
  const origin = process.env.NOTES_URL;
  if (!origin) throw new Error("Set NOTES_URL to the address of the notes service.");
  const response = await fetch(new URL(path, origin), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`The notes service answered ${response.status}.`);
  return Schema.decodeUnknownSync(answer)(await response.json());
}

const store = defineSource({
  name: "hosted-notes/store",
  fetch: (note: { text: string }) => post("/notes", note, Schema.Struct({ id: Schema.String })),
});

const search = defineSource({
  name: "hosted-notes/search",
  fetch: (request: { query: string; ids: string[] }) => post("/search", request, Schema.Array(Schema.String)),
});

const save = defineTool({
  name: "save_note",
  description: "Saves a note that you can search for later.",
  kind: "memory-write",
  parameters: { text: text(2000) },
  minutes: 1,
  // A tool never awaits. It returns a question, and what to do once the answer is in the journal.
  run: ({ state }: Context, note) =>
    askSource(store, note, ({ id }) => {
      state.ids.push(id);
      return "Saved.";
    }),
});

const find = defineTool({
  name: "find_notes",
  description: "Shows your saved notes that match a query.",
  kind: "memory-read",
  parameters: { query: text(200) },
  minutes: 1,
  run: ({ state }: Context, { query }) =>
    askSource(search, { query, ids: [...state.ids] }, (notes) => notes.join("\n\n") || "No note matches."),
});

const scaffold = defineScaffold({
  name: "hosted-notes",
  description: "Notes that an outside service keeps and searches.",
  create: () => ({ ids: [] as string[] }),
  tools: [save, find],
});

export default definePlugin({ name: "hosted-notes", scaffolds: [scaffold], sources: [store, search] });
