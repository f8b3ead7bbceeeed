import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Game, Page } from "../src/viewer/shapes.ts";
import { Problem, Waiting } from "./parts.tsx";
import { ask, useAction, useData } from "./server.ts";
import { VerdictForm } from "./tasks.tsx";
import { type Tool, ToolForm } from "./tool-form.tsx";
import { Text, Transcript } from "./transcript.tsx";
import { money, runLink } from "./words.ts";

type Move = Game["moves"][number];

/** Shows the same context as a model in the player's place would be sent. */
function Messages({ move: { briefing, messages, request } }: { move: Move }): JSX.Element {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(
    () => box.current?.scrollTo(0, messages.length > 1 ? box.current.scrollHeight : 0),
    [request],
  );
  return (
    <section class="transcript" aria-label="Messages" ref={box} tabIndex={0}>
      <article class="turn">
        <header>Briefing</header>
        <pre class="said">{briefing}</pre>
      </article>
      {messages.map((message, at) =>
        message.role === "assistant" ? (
          message.parts.map(
            (part) =>
              part.type === "call" && (
                <p class="call">
                  <code>
                    <b>{part.tool}</b> {part.arguments === "{}" ? "" : part.arguments}
                  </code>
                </p>
              ),
          )
        ) : (
          <article
            class={message.role === "tool" && !message.ok ? "turn refused" : "turn"}
            aria-current={at === messages.length - 1 ? "true" : undefined}
          >
            <Text text={message.text} isOpen={at === messages.length - 1} />
          </article>
        ),
      )}
    </section>
  );
}

function Playing({
  game,
  move,
  onGame,
}: {
  game: Game;
  move: Move;
  onGame: (game: Game) => void;
}): JSX.Element {
  const [name, setName] = useState<string>();
  const { isBusy, error, run } = useAction();
  const tool = (move.tools.find((each) => each.name === name) ?? move.tools[0]) as Tool;
  const call = (args: object): void =>
    run(async () =>
      onGame(await ask(`games/${game.id}/move`, { request: move.request, tool: tool.name, arguments: args })),
    );
  return (
    <div class="panes">
      <Messages move={move} />
      <aside class="side-panel" aria-label="Tools">
        <nav class="tools">
          {move.tools.map((each) => (
            <button
              type="button"
              aria-pressed={each === tool}
              title={each.description}
              onClick={() => setName(each.name)}
            >
              {each.name}
            </button>
          ))}
        </nav>
        <ToolForm
          key={`${tool.name} ${Object.keys(tool.parameters.properties ?? {}).length && move.request}`}
          tool={tool}
          isBusy={isBusy}
          onCall={call}
        />
        <Problem error={error} />
      </aside>
    </div>
  );
}

function Overseeing({
  game: { id, question },
  onGame,
}: {
  game: Game;
  onGame: (game: Game) => void;
}): JSX.Element {
  const { request, purpose, text } = question as NonNullable<Game["question"]>;
  const { data: page, error } = useData<Page | null>(
    `runs/${id}/turns/${Number.MAX_SAFE_INTEGER}`,
    undefined,
    request,
  );
  const isCall = purpose === "approval";
  return (
    <div class="panes">
      {page ? <Transcript page={page} hasWorld lastTurn={page.turn} /> : <Waiting error={error} />}
      <aside class="side-panel">
        <VerdictForm
          key={request}
          label="Question"
          words={isCall ? undefined : ["Go on", "Stop the run"]}
          onVerdict={async (verdict) => onGame(await ask(`games/${id}/answer`, { request, ...verdict }))}
        >
          <h2>{isCall ? "The model wants to call" : "The model awaits your advice"}</h2>
          <pre>{text}</pre>
        </VerdictForm>
      </aside>
    </div>
  );
}

export function PlayPage({ id, seat }: { id: string; seat: string | undefined }): JSX.Element {
  const [game, setGame] = useState<Game>();
  const { error, isBusy, run } = useAction();
  const look = (): void => run(async () => setGame(await ask(`games/${id}`, {})));
  const move = game?.moves.find((each) => each.seat === (seat ?? each.seat));
  const awaitsAnother = game?.status === "running" && !move;
  useEffect(look, []);
  useEffect(() => {
    const timer = awaitsAnother ? setTimeout(look, 2000) : undefined;
    return () => clearTimeout(timer);
  }, [game, awaitsAnother]);
  if (!game) return <Waiting error={error} />;

  const { status, endReason, score, currency, moves, question } = game;
  return (
    <div class="run">
      <header class="title">
        <h1>{id}</h1>
        {(moves.length > 1 || seat !== undefined) &&
          moves.map((each) => (
            <a href={`#/play/${id}/${each.seat}`} aria-current={each === move}>
              Seat {each.seat}
            </a>
          ))}
        {status !== "finished" && (
          <span class="quiet">Each move is saved. You can close this page and come back.</span>
        )}
      </header>
      {status === "finished" && (
        <section class="card" role="status">
          <h2>
            The run has ended ({endReason}), with a score of {money(score, currency)}
          </h2>
          <a href={runLink(id)}>See the whole run</a>
        </section>
      )}
      {question ? (
        <Overseeing game={game} onGame={setGame} />
      ) : (
        move && <Playing game={game} move={move} onGame={setGame} />
      )}
      {awaitsAnother && <p class="quiet">Another seat's player is to move.</p>}
      {(status === "paused" || status === "failed") && !question && (
        <>
          <Problem error={error ?? `The run is ${status}: ${endReason}`} />
          <button type="button" disabled={isBusy} onClick={look}>
            Try again
          </button>
        </>
      )}
    </div>
  );
}
