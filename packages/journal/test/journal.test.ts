import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { call, checkRun, defineTool, resume } from "longhaul";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, journalLines, play, player, script } from "../../longhaul/test/support.ts";
import { contentsOf, leave, textOfLines } from "../../runtime/test/fork-support.ts";

// Other files have loaded the source with the real module, and those that follow must too.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());
vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  return {
    ...real,
    appendFileSync: vi.fn(real.appendFileSync),
    fdatasyncSync: vi.fn(real.fdatasyncSync),
  };
});
const [append, sync] = [vi.mocked(fs.appendFileSync), vi.mocked(fs.fdatasyncSync)];

describe("a reply", () => {
  it("is written before its tools run", async () => {
    let written = "";
    const peek = defineTool({
      name: "peek",
      description: "Notes the journal's last write.",
      parameters: {},
      minutes: 1,
      run: () => ((written = String(append.mock.lastCall?.[1])), "Seen."),
    });
    await play(
      script([calling(["peek"])]),
      {},
      { environment: stallWith({ tools: [...stall.tools, peek] }) },
    );
    expect(written).toMatch(/^\{"type":"reply".*"peek".*\n$/);
  });

  it("is synced within a second, though the next one takes for ever", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const isSynced = () =>
      (sync.mock.invocationCallOrder.at(-1) ?? 0) > append.mock.invocationCallOrder.at(-1)!;
    const states: boolean[] = [];
    const model = player(() => {
      const before = isSynced();
      vi.advanceTimersByTime(999);
      states.push(before, isSynced());
      return calling(["wait"]);
    });
    await play(model);
    expect(states.slice(-2)).toEqual([false, true]);
    expect(isSynced()).toBe(true);
  });
});

describe("a journal that cannot be written", () => {
  it("pauses the run at whichever write fails, sends nothing more, and resumes", async () => {
    const real = append.getMockImplementation()!;
    onTestFinished(() => void append.mockImplementation(real));
    append.mockClear();
    const { summary } = await play(script([]));
    for (let failing = 1, writes = append.mock.calls.length; failing <= writes; failing++) {
      let count = 0;
      append.mockImplementation((file, text) => {
        real(file, ++count === failing ? String(text).slice(0, 50) : text);
        if (count === failing) throw new Error("ENOSPC: no space left on device, write");
      });
      const model = script([]);
      const full = await play(model);
      expect(full.summary).toMatchObject({
        status: "paused",
        endReason: expect.stringContaining("no space left"),
      });
      expect(count).toBe(failing);
      expect(await resume(full.id, full.options)).toEqual(summary);
      expect(model.requests.length).toBeLessThanOrEqual(summary.turns + 1);
    }
  });
});

describe("damage before a journal's last line", () => {
  it.each([
    ["zeroed by a disk", (line: string) => "\0".repeat(line.length)],
    ["half lost", (line: string) => line.slice(0, 30)],
    ["edited", (line: string) => line.replace("wait", "echo")],
  ])("stops a resume at a line that was %s, with nothing paid or rewritten", async (_, spoil) => {
    const model = script([]);
    const played = await play(model);
    const lines = journalLines(played.options.runs, played.id).slice(0, -8);
    const at = lines.findIndex((line) => line.startsWith('{"type":"reply"'));
    leave(played, { "journal.jsonl": `${textOfLines(lines.with(at, spoil(lines[at]!)))}{"torn` });
    const before = contentsOf(played.options.runs);
    await expect(resume(played.id, played.options)).rejects.toThrow(`Line ${at + 1} of the journal`);
    await expect(checkRun(played.id, played.options)).rejects.toMatchObject({ line: at + 1 });
    expect(contentsOf(played.options.runs)).toEqual(before);
    expect(model.requests).toHaveLength(3);
  });
});

describe("a dead writer's lock", () => {
  const here = encodeURIComponent(hostname());

  async function lockedBy(holder: string) {
    const { id, options } = await play("external");
    const lock = join(options.runs, id, `lock-${holder}`);
    fs.writeFileSync(lock, "");
    return { lock, write: () => call(id, "wait", {}, options) };
  }

  it("lapses on another host once its heartbeat has stopped", async () => {
    const { lock, write } = await lockedBy("7-elsewhere");
    await expect(write()).rejects.toThrow(/process 7 on elsewhere.*lapses/);
    fs.utimesSync(lock, 0, 0);
    expect(await write()).toMatchObject({ ok: true });
    expect(fs.existsSync(lock)).toBe(false);
  });

  it.runIf(process.platform === "linux")("clears when another process has been given its id", async () => {
    const { write } = await lockedBy(`${process.ppid}-${here}@0`);
    expect(await write()).toMatchObject({ ok: true });
  });

  it.runIf(process.platform === "linux")("clears before the process has been reaped", async () => {
    // `sleep` inherits the shell's child, and never waits for it.
    const neglectful = spawn("sh", ["-c", "sleep 600 & echo $!; exec sleep 600"]);
    onTestFinished(() => void neglectful.kill());
    const pid = Number(String(await once(neglectful.stdout, "data")));
    const statOf = (id: number | undefined) => fs.readFileSync(`/proc/${id}/stat`, "utf8");
    await vi.waitUntil(() => statOf(neglectful.pid).includes("(sleep)"), { timeout: 60_000 });
    process.kill(pid, "SIGKILL");
    await vi.waitUntil(() => statOf(pid).includes(") Z "), { timeout: 60_000 });
    expect(await (await lockedBy(`${pid}-${here}`)).write()).toMatchObject({ ok: true });
  });
});
