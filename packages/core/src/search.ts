import MiniSearch from "minisearch";
import { Ask } from "./ask.ts";
import { headOf } from "./text.ts";

/** The vectors that a run has paid for so far, each of length 1. */
export interface Embeddings {
  get(text: string): Float32Array | undefined;
}

export interface Query {
  readonly text: string;
  /** The most results to give. */
  readonly count: number;
  /** Without embeddings, the ranking is by keywords. */
  readonly embeddings: Embeddings | undefined;
  /** The purpose tells the embedding calls apart in SQL. */
  readonly purpose: string;
}

/** This many characters are about 250 tokens, which is all that small embedding models read. */
const EMBEDDED_LENGTH = 1000;
const TEXTS_PER_CALL = 64;
/**
 * Only a word of this length matches as a prefix: "order" finds "orders", but "1" must not find every number.
 */
const SHORTEST_PREFIX = 4;

/**
 * Each index's keywords, and how many of its changes they have had. They are kept outside the index, which is then plain
 * data that a snapshot can hold.
 */
const keywordsOf = new WeakMap<SearchIndex, { readonly search: MiniSearch; changes: number }>();

/** Texts by number, ranked by the cosine of their embeddings or, failing those, by BM25. */
export class SearchIndex {
  private readonly texts = new Map<number, string>();
  /** Removals are kept too, since scores depend in their last digits on the order of all the changes. */
  private readonly changes: Array<readonly ["add" | "remove", number, string | undefined]> = [];

  add(id: number, text: string): void {
    this.texts.set(id, text);
    this.changes.push(["add", id, text]);
  }

  remove(id: number): void {
    this.changes.push(["remove", id, this.texts.get(id)]);
    this.texts.delete(id);
  }

  private get keywords(): MiniSearch {
    // Vacuuming runs on a timer, which would make a ranking depend on the wall clock.
    const kept = keywordsOf.get(this) ?? {
      search: new MiniSearch({ fields: ["text"], autoVacuum: false }),
      changes: 0,
    };
    keywordsOf.set(this, kept);
    for (const [change, id, text] of this.changes.slice(kept.changes)) kept.search[change]({ id, text });
    kept.changes = this.changes.length;
    return kept.search;
  }

  /** Gives `next` the ids of the best matches, best first and then newest. Asks for any embeddings that it lacks. */
  find<A>(query: Query, next: (ids: number[]) => A): A | Ask<A> {
    const { text, count, embeddings, purpose } = query;
    const best = (scored: Array<{ id: number; score: number }>): A =>
      next(
        scored
          .sort((a, b) => b.score - a.score || b.id - a.id)
          .slice(0, count)
          .map(({ id }) => id),
      );
    if (!embeddings)
      return best(this.keywords.search(text, { prefix: (term) => term.length >= SHORTEST_PREFIX }));

    const headIn = (whole: string): string => headOf(whole, EMBEDDED_LENGTH).trim() || "-";
    const candidates = [...this.texts].map(([id, whole]) => ({ id, head: headIn(whole) }));
    if (candidates.length === 0) return next([]);
    const missing = [...new Set([headIn(text), ...candidates.map(({ head }) => head)])].filter(
      (each) => !embeddings.get(each),
    );
    if (missing.length > 0) {
      return new Ask({ to: "embedder", purpose, texts: missing.slice(0, TEXTS_PER_CALL) }, () =>
        this.find(query, next),
      );
    }
    const wanted = embeddings.get(headIn(text)) as Float32Array;
    return best(
      candidates.map(({ id, head }) => ({ id, score: dot(wanted, embeddings.get(head) as Float32Array) })),
    );
  }
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] as number) * (b[index] ?? 0);
  return total;
}
