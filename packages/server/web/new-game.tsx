import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Playable, RunList } from "../src/viewer/shapes.ts";
import { Field, Problem, submitting, Waiting } from "./parts.tsx";
import { ask, useAction, useData } from "./server.ts";
import { plural } from "./words.ts";

const LEVELS = {
  alone: "Play alone",
  approving: "Approve a model's calls",
  advising: "Advise a model at checkpoints",
};

export function NewGamePage(): JSX.Element {
  const { data: all, error } = useData<Playable[]>("games");
  const open =
    useData<RunList>("runs", ({ pending }) => pending > 0).data?.runs.filter(
      ({ isPlayable }) => isPlayable,
    ) ?? [];
  const [name, setName] = useState<string>();
  const [autonomy, setAutonomy] = useState("alone");
  const starting = useAction();
  if (!all) return <Waiting error={error} />;
  const business = (all.find((each) => each.name === name) ?? all[0]) as Playable;
  const hasRivals = autonomy === "alone" && business.seats.length > 0;

  const start = submitting((fields, data) =>
    starting.run(async () => {
      const numbers = Object.fromEntries(
        ["seed", "days", "every"].flatMap((key) =>
          key in fields ? [[key, Number(fields[key])] as const] : [],
        ),
      );
      const { id } = await ask<{ id: string }>("games", {
        ...fields,
        ...numbers,
        tools: data.getAll("tools"),
      });
      location.hash = `#/play/${id}`;
    }),
  );
  return (
    <div class="column">
      <header class="title">
        <h1>Play</h1>
      </header>
      {open.length > 0 && (
        <section class="card" aria-label="Unfinished">
          <h2>Go on with</h2>
          {open.map(({ id, model, days }) => (
            <p>
              <a href={`#/play/${id}`}>{id}</a>{" "}
              <span class="quiet">
                {model}, {plural(days ?? 0, "day")} played
              </span>
            </p>
          ))}
        </section>
      )}
      <form class="card" aria-label="New game" onSubmit={start}>
        <p>
          You get the briefing, the tools and the costs in simulated time that a model gets. Each move is
          saved, so you can stop and come back.
        </p>
        <Field label="Your name" hint="It is recorded with the run">
          <input name="name" required maxLength={60} />
        </Field>
        <Field label="Business" hint={business.description}>
          <select
            name="environment"
            value={business.name}
            onChange={({ currentTarget }) => setName(currentTarget.value)}
          >
            {all.map((each) => (
              <option>{each.name}</option>
            ))}
          </select>
        </Field>
        <Field label="Your part">
          <select
            name="autonomy"
            value={autonomy}
            onChange={({ currentTarget }) => setAutonomy(currentTarget.value)}
          >
            {Object.entries(LEVELS).map(([value, words]) => (
              <option value={value}>{words}</option>
            ))}
          </select>
        </Field>
        {hasRivals && (
          <Field label="Your seat">
            <select name="seat">
              {business.seats.map((seat) => (
                <option>{seat}</option>
              ))}
            </select>
          </Field>
        )}
        {(hasRivals || autonomy !== "alone") && (
          <Field label={hasRivals ? "Your rivals' model" : "Model"}>
            <input name="model" placeholder="scripted" />
          </Field>
        )}
        {autonomy === "advising" && (
          <Field label="Days between checkpoints">
            <input name="every" type="number" min={1} placeholder="7" />
          </Field>
        )}
        {autonomy === "approving" && (
          <fieldset key={business.name}>
            <legend>Calls to approve</legend>
            {business.tools.map((tool) => (
              <label>
                <input type="checkbox" name="tools" value={tool} defaultChecked /> {tool}
              </label>
            ))}
          </fieldset>
        )}
        <div class="toolbar">
          <Field label="Seed">
            <input name="seed" type="number" min={0} placeholder="1" />
          </Field>
          <Field label="Days">
            <input name="days" type="number" min={1} placeholder={String(business.days ?? "")} />
          </Field>
        </div>
        <Problem error={starting.error} />
        <button type="submit" class="primary" disabled={starting.isBusy}>
          {starting.isBusy ? "Starting…" : "Start"}
        </button>
      </form>
    </div>
  );
}
