import { type JournalRecord } from "longhaul";
import type { Fault, Protocol } from "longhaul/testkit";
import { describe, expect, it, vi } from "vitest";
import { expectAccepted, onEveryProtocol, playOn, serve } from "./support.ts";

const onSecond = (fault: Fault) => (number: number) => (number === 2 ? fault : undefined);

describe("a fault that passes", () => {
  const unbrokenRuns = new Map<Protocol, JournalRecord[]>();

  /** Gives the journal of a run without faults, which is played once for each protocol. */
  async function unbrokenRunOn(protocol: Protocol): Promise<JournalRecord[]> {
    const records = unbrokenRuns.get(protocol) ?? (await playOn(await serve(protocol))).records();
    unbrokenRuns.set(protocol, records);
    return records;
  }

  const faults = [
    "rate-limit",
    "overloaded",
    "server-error",
    "disconnect",
    "cut-stream",
    "stream-error",
    "stall",
  ] as const;

  it.for(faults)("%s is retried, runs no tool, and the run ends as an unbroken one", (fault) =>
    onEveryProtocol(async (protocol) => {
      const unbroken = await unbrokenRunOn(protocol);
      const mock = await serve(protocol, { fault: onSecond(fault) });
      if (fault === "stall") vi.stubEnv("LONGHAUL_IDLE_SECONDS", "2");
      const played = await playOn(mock);
      expectAccepted(played, mock);
      for (const type of ["message", "event", "finished"] as const)
        expect(played.records(type)).toEqual(unbroken.filter((record) => record.type === type));
      // Not by turn, since on a busy machine a short idle timeout may also end a sound request.
      const retries = played.records("reply").flatMap((reply) => reply.retries ?? []);
      expect(retries).toContainEqual({
        count: expect.any(Number),
        discarded: Number(["cut-stream", "stream-error", "stall"].includes(fault)),
        waitedMs: expect.any(Number),
      });
      expect(played.warnings).toEqual([
        expect.stringMatching(/^Retrying \S+ and waiting for it for up to 6 hours/),
      ]);
    }),
  );

  it("waits as long as the provider asks, and reports the wait apart from the agent's time", () =>
    onEveryProtocol(async (protocol) => {
      const unbroken = await unbrokenRunOn(protocol);
      const played = await playOn(
        await serve(protocol, { fault: onSecond({ kind: "rate-limit", retryAfterSeconds: 1 }) }),
      );
      expect(played.records("reply")[1].retries?.waitedMs).toBeGreaterThanOrEqual(1000);
      expect(played.records("turn")).toEqual(unbroken.filter(({ type }) => type === "turn"));
    }));

  it("pauses the run once it has outlasted the patience", () =>
    onEveryProtocol(async (protocol) => {
      vi.stubEnv("LONGHAUL_RETRY_SECONDS", "0.5");
      const { summary } = await playOn(await serve(protocol, { fault: () => "overloaded" }));
      expect(summary).toMatchObject({
        status: "paused",
        endReason: expect.stringMatching(/HTTP 5\d\d.*attempts: 2/),
      });
    }));
});
