import { lineY } from "@observablehq/plot";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Letter, Outline, Price } from "../src/viewer/shapes.ts";
import { Chart, COLOURS, Legend } from "./chart.tsx";
import { Field, Waiting } from "./parts.tsx";
import { useData } from "./server.ts";
import { Mail } from "./turn-state.tsx";
import { plural, runLink } from "./words.ts";

export function Threads({
  outline: { row, lastTurn },
  seat,
}: {
  outline: Outline;
  seat: string;
}): JSX.Element {
  const { data, error } = useData<Letter[]>(`runs/${row.id}/mail`, undefined, lastTurn);
  const [chosen, choose] = useState<string>();
  if (!data) return <Waiting error={error} />;
  const threads = Map.groupBy(
    data.filter((letter) => letter.seat === seat),
    ({ address }) => address,
  );
  if (threads.size === 0) return <p class="quiet">There is no mail.</p>;
  const address = chosen !== undefined && threads.has(chosen) ? chosen : ([...threads.keys()][0] as string);
  return (
    <section class="threads" aria-label="Mail">
      <nav>
        {[...threads].map(([each, { length }]) => (
          <button type="button" aria-pressed={each === address} onClick={() => choose(each)}>
            {each} <span class="quiet">{plural(length, "mail")}</span>
          </button>
        ))}
      </nav>
      <div key={address}>
        {threads.get(address)?.map((letter) => (
          <Mail letter={letter} href={runLink(row.id, letter.turn)} />
        ))}
      </div>
    </section>
  );
}

export function Prices({ outline: { row, lastTurn, seats } }: { outline: Outline }): JSX.Element {
  const { data, error } = useData<Price[]>(`runs/${row.id}/prices`, undefined, lastTurn);
  const [chosen, choose] = useState<string>();
  if (!data) return <Waiting error={error} />;
  const products = [...Map.groupBy(data, ({ product }) => product)].toSorted(
    (a, b) => b[1].length - a[1].length,
  );
  const [product, prices] = products.find(([name]) => name === chosen) ?? products[0] ?? [];
  if (!prices) return <p class="quiet">Nothing has sold.</p>;
  return (
    <section aria-label="Prices">
      <Field label="Product">
        <select value={product} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {products.map(([name]) => (
            <option>{name}</option>
          ))}
        </select>
      </Field>
      <Legend names={seats} />
      <Chart
        label="Prices paid"
        inputs={[data, product]}
        options={() => ({
          height: 280,
          x: { label: "Day" },
          y: { label: `Price paid, ${row.currency}`, grid: true, nice: true },
          color: { domain: seats, range: COLOURS },
          marks: [
            lineY(prices, {
              x: "day",
              y: "price",
              stroke: "seat",
              curve: "step-after",
              marker: "circle",
              tip: true,
            }),
          ],
        })}
      />
    </section>
  );
}
