import { checkRun } from "longhaul";
import { expect, it } from "vitest";
import {
  cacheShareOf,
  expectAccepted,
  operator,
  PROFILES,
  playOn,
  serve,
  usualWarningsOf,
  vending,
} from "./support.ts";

let direct: Promise<number | null> | undefined;

it.for(PROFILES)(
  "a year through $model scores as the direct run does, and reads its cache",
  async (profile) => {
    direct ??= playOn({ model: "scripted" }, vending(365)).then(({ summary }) => summary.score);
    const score = await direct;
    const mock = await serve(profile.protocol, { model: operator });
    const played = await playOn(profile, vending(365));
    const { turns, inputTokens, costUsd } = played.summary;
    const share = cacheShareOf(played);
    const trims = played.records("request").at(-1)?.trims;
    process.stdout.write(
      `${JSON.stringify({ model: profile.model, score, turns, trims, inputTokens, costUsd, share })}\n`,
    );

    expectAccepted(played, mock);
    expect(played.summary).toMatchObject({ days: 365, score });
    expect([played.warnings, mock.rejections]).toEqual([usualWarningsOf(profile), []]);
    // vLLM does not report cache reads.
    expect(share).toBeGreaterThanOrEqual(profile.model.includes("vllm") ? 0 : 0.95);
    await checkRun(played.id, played.options);
  },
);
