import type { JSX } from "preact";
import type { Context, Letter, Page, Turn, TurnState } from "../src/viewer/shapes.ts";
import { Text } from "./transcript.tsx";
import { count, money } from "./words.ts";

type Stretch = readonly [first: number, last: number];

/** The built-in businesses keep these facts in hundredths of their currency. */
const MONEY = /^(?:cash|till|debt|arrears)$|^(?:price|refund|wage|deal|menu)\./;
const TITLES: Readonly<Record<string, string>> = {
  "": "Books",
  stock: "Stock",
  order: "Open orders",
  price: "Prices",
};
const STRETCHES_LISTED = 6;
const FACTS_UNFOLDED = 8;

/** Divides the turns before this one into those that were sent to the model and those that were not. */
function divide({ stretches, after }: Context, turn: number): Record<"sent" | "evicted", Stretch[]> {
  const [sent, evicted] = [[] as Stretch[], [] as Stretch[]];
  let reached = 0;
  for (const [first, last] of [...stretches, [after + 1, turn - 1] as const].toSorted(
    (a, b) => a[0] - b[0],
  )) {
    const start = Math.max(first, reached + 1);
    if (start > last) continue;
    if (start > reached + 1) evicted.push([reached + 1, start - 1]);
    sent.push([start === reached + 1 ? (sent.pop()?.[0] ?? start) : start, last]);
    reached = last;
  }
  if (reached < turn - 1) evicted.push([reached + 1, turn - 1]);
  return { sent, evicted };
}

function Seen({
  turn,
  turnState: { context, profile },
  linkTo,
}: {
  turn: Turn;
  turnState: TurnState;
  linkTo: (turn: number) => string;
}): JSX.Element {
  const { sent, evicted } = divide(context, turn.turn);
  const listed = (stretches: Stretch[]): JSX.Element[] =>
    stretches
      .slice(-STRETCHES_LISTED)
      .map(([first, last]) => (
        <a href={linkTo(last)}>{first === last ? `turn ${first}` : `turns ${first}–${last}`}</a>
      ));
  const share = (turns: number): string => `${(100 * turns) / Math.max(1, turn.turn - 1)}%`;
  // If nothing was evicted, earlier turns that were not sent are other seats', and are not shown as lost.
  const filled: Stretch[] = turn.tokens?.evicted === 0 ? [[1, turn.turn - 1]] : sent;
  return (
    <section aria-label="What the model saw">
      <h2>What the model saw</h2>
      {turn.tokens ? (
        <>
          <div class="history">
            {filled.map(([first, last]) => (
              <i style={{ left: share(first - 1), width: share(last - first + 1) }} />
            ))}
          </div>
          <dl>
            <dt>In view</dt>
            <dd>
              {listed(sent)} {count(turn.tokens.context)}
              {turn.tokens.limit !== null && ` of ${count(turn.tokens.limit)}`} tokens
            </dd>
            {context.masked.length > 0 && (
              <>
                <dt>Without results</dt>
                <dd>{listed([[Math.min(...context.masked), Math.max(...context.masked)]])}</dd>
              </>
            )}
            <dt>Evicted</dt>
            <dd>
              {turn.tokens.evicted === 0 ? (
                "nothing"
              ) : (
                <>
                  {listed(evicted)} {count(turn.tokens.evicted)} tokens
                </>
              )}
            </dd>
          </dl>
          {context.added.length > 0 && (
            <details>
              <summary>Pinned, summarised or retrieved ({context.added.length})</summary>
              {context.added.map((text) => (
                <Text text={text} />
              ))}
            </details>
          )}
        </>
      ) : (
        <p class="quiet">The context of this turn is not known, since it was played outside Longhaul.</p>
      )}
      <details>
        <summary>
          Briefing and {profile.tools.length} tools, for {profile.model}
        </summary>
        <pre>{profile.briefing}</pre>
        {profile.tools.map(({ name, description }) => (
          <p>
            <code>{name}</code> {description}
          </p>
        ))}
      </details>
    </section>
  );
}

export function Mail({
  letter: { day, isSent, address, subject, body },
  href,
}: {
  letter: Letter;
  href: string;
}): JSX.Element {
  return (
    <details class="letter">
      <summary>
        <span class="quiet">
          Day {day}, {isSent ? "to" : "from"} {address}
        </span>{" "}
        {subject}
      </summary>
      <pre>{body}</pre>
      <a href={href}>Go to that turn</a>
    </details>
  );
}

export function TurnStatePanel({
  page,
  currency,
  linkTo,
}: {
  page: Page;
  currency: string;
  linkTo: (turn: number) => string;
}): JSX.Element {
  const { turnState } = page;
  const turn = page.turns.find((each) => each.turn === page.turn) as Turn;
  const familyOf = (key: string): string =>
    key.includes(".") && !key.startsWith("mail.") ? (key.split(".")[0] as string) : "";
  const families = Map.groupBy(
    Object.entries(turnState.facts).toSorted(([a], [b]) => a.localeCompare(b)),
    ([key]) => familyOf(key),
  );
  const rank = (family: string): number =>
    family in TITLES ? Object.keys(TITLES).indexOf(family) : Infinity;
  return (
    <aside class="side-panel" aria-label={`Turn ${page.turn}`} tabIndex={0}>
      <Seen turn={turn} turnState={turnState} linkTo={linkTo} />
      <section aria-label="The truth">
        {families.size > 0 && <h2>The truth</h2>}
        {[...families]
          .toSorted(([a], [b]) => rank(a) - rank(b))
          .map(([family, facts]) => (
            <details open={family !== "price" && facts.length <= FACTS_UNFOLDED} key={family}>
              <summary>
                {TITLES[family] ?? family} ({facts.length})
              </summary>
              <table class="facts">
                <tbody>
                  {facts.map(([key, value]) => (
                    <tr>
                      <td>{family === "" ? key : key.slice(family.length + 1)}</td>
                      <td class="number">
                        {typeof value === "number" && MONEY.test(key)
                          ? money(value / 100, currency)
                          : String(value)}
                      </td>
                      {turn.tokens && (
                        <td>
                          <span class={`tag ${turnState.views[key]}`}>
                            {turnState.views[key]?.replace("-", " ")}
                          </span>
                        </td>
                      )}
                    </tr>
                  ))}
                </tbody>
              </table>
            </details>
          ))}
      </section>
      {turnState.notes.length > 0 && (
        <details>
          <summary>Its notes ({turnState.notes.length})</summary>
          {turnState.notes.toReversed().map(({ turn: written, tool, text }) => (
            <div>
              <a href={linkTo(written)}>Turn {written}</a> <code>{tool}</code>
              <Text text={text} />
            </div>
          ))}
        </details>
      )}
      {turnState.mail.length > 0 && (
        <details>
          <summary>Latest mail ({turnState.mail.length})</summary>
          {turnState.mail.toReversed().map((letter) => (
            <Mail letter={letter} href={linkTo(letter.turn)} />
          ))}
        </details>
      )}
    </aside>
  );
}
