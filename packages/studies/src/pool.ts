import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Host } from "@longhaul/runtime";
import { type Executor, localExecutor, type Outcome } from "./executor.ts";
import type { Job } from "./plan.ts";

type Order = { readonly job: Job } | "interrupt";
type News =
  | { readonly id: string; readonly costUsd: number }
  | { readonly id: string; readonly outcome: Outcome | undefined }
  | { readonly warning: string };

interface Playing {
  readonly onSpend: (costUsd: number) => void;
  readonly resolve: (outcome: Outcome | undefined) => void;
}

interface Member {
  readonly child: ChildProcess;
  readonly playing: Map<string, Playing>;
}

export interface PoolOptions {
  readonly size: number;
  /** A module that calls `serve`, and its arguments. */
  readonly entry: URL;
  readonly args: ReadonlyArray<string>;
  readonly warn: (message: string) => void;
}

/** Plays in child processes, so that a plugin that crashes one takes only its runs down, and those can be resumed. */
export function poolExecutor({ size, entry, args, warn }: PoolOptions): Executor {
  const members = new Set<Member>();
  const standing: Order[] = [];
  const tell = ({ child }: Member, order: Order): void => void child.send(order, () => {});

  function recruit(): Member {
    const member: Member = {
      child: fork(entry, args, { execArgv: [], stdio: ["ignore", 2, 2, "ipc"] }),
      playing: new Map(),
    };
    members.add(member);
    member.child.on("message", (news: News) => {
      if ("warning" in news) return warn(news.warning);
      if ("costUsd" in news) return member.playing.get(news.id)?.onSpend(news.costUsd);
      member.playing.get(news.id)?.resolve(news.outcome);
      member.playing.delete(news.id);
    });
    const lose = (how: string): void => {
      members.delete(member);
      for (const { resolve } of member.playing.values()) resolve({ error: `Its process stopped (${how}).` });
    };
    member.child
      .on("error", (error) => lose(error.message))
      .on("exit", (code, signal) => lose(signal ?? `exit code ${code}`));
    for (const order of standing) tell(member, order);
    return member;
  }

  function tellAll(order: Order): void {
    standing.push(order);
    for (const member of members) tell(member, order);
  }

  return {
    play(job, onSpend) {
      const [idlest] = [...members].sort((a, b) => a.playing.size - b.playing.size);
      const member = idlest && (idlest.playing.size === 0 || members.size >= size) ? idlest : recruit();
      return new Promise((resolve) => {
        member.playing.set(job.id, { onSpend, resolve });
        tell(member, { job });
      });
    },
    interrupt: () => tellAll("interrupt"),
    async close() {
      const exits = [...members].map(({ child }) => once(child, "exit"));
      for (const { child } of members) if (child.connected) child.disconnect();
      await Promise.allSettled(exits);
    },
  };
}

/** The child's side of a pool. */
export function serve(openHost: (warn: (message: string) => void) => Promise<Host>): void {
  const tell = (news: News): void => void process.send?.(news, undefined, undefined, () => {});
  const executor = openHost((warning) => tell({ warning })).then(localExecutor);

  async function obey(order: Order): Promise<void> {
    if (order === "interrupt") return (await executor).interrupt();
    const { id } = order.job;
    tell({ id, outcome: await (await executor).play(order.job, (costUsd) => tell({ id, costUsd })) });
  }

  process.on("message", (order: Order) => void obey(order));
  // With nobody left to count the cost, it must not go on spending.
  process.on("disconnect", () => void obey("interrupt"));
  // A terminal's Ctrl-C reaches every process. The parent decides what follows from it.
  process.on("SIGINT", () => {});
}
