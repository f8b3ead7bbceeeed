import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { OpenTask } from "../src/viewer/shapes.ts";
import { Field, Problem, submitting, Waiting } from "./parts.tsx";
import { ask, useAction, useData } from "./server.ts";
import { runLink } from "./words.ts";

interface Props {
  readonly label: string;
  readonly words?: readonly [yes: string, no: string];
  readonly children: ComponentChildren;
  readonly onVerdict: (
    verdict: { approved: boolean; note: string },
    fields: Record<string, string>,
  ) => Promise<unknown>;
}

export function VerdictForm({
  label,
  words: [yes, no] = ["Approve", "Reject"],
  children,
  onVerdict,
}: Props): JSX.Element {
  const { isBusy, error, run } = useAction();
  const decide = submitting(({ verdict, note = "", ...fields }) =>
    run(() => onVerdict({ approved: verdict === "yes", note }, fields)),
  );
  return (
    <form class="card" aria-label={label} onSubmit={decide}>
      {children}
      <Field label="Note to the agent">
        <textarea name="note" rows={1} />
      </Field>
      <Problem error={error} />
      <div class="toolbar">
        <button type="submit" class="primary" name="verdict" value="yes" disabled={isBusy}>
          {yes}
        </button>
        <button type="submit" name="verdict" value="no" disabled={isBusy}>
          {no}
        </button>
        {isBusy && <span class="quiet">Working…</span>}
      </div>
    </form>
  );
}

export function TasksPage(): JSX.Element {
  const [decided, setDecided] = useState<string[]>([]);
  const { data, error } = useData<OpenTask[]>("tasks", () => true);
  if (!data) return <Waiting error={error} />;
  const open = data.filter(({ id }) => !decided.includes(id));
  return (
    <div class="column">
      <header class="title">
        <h1>Tasks</h1>
      </header>
      {open.length === 0 && <p class="quiet">Nothing awaits a person.</p>}
      {open.map(({ id, run, day, purpose, text }) => (
        <VerdictForm
          key={id}
          label={id}
          onVerdict={async (verdict, { set = "" }) => {
            await ask("tasks", { task: id, ...verdict, set });
            setDecided((earlier) => [...earlier, id]);
          }}
        >
          <h2>
            <a href={runLink(run)}>{id}</a> <span class="tag">{purpose}</span>{" "}
            <span class="quiet">day {day}</span>
          </h2>
          <pre>{text}</pre>
          {/:T\d+$/.test(id) && (
            <Field
              label="What really happened, if it differs"
              hint="One name=value to a line, such as quantity=8"
            >
              <textarea name="set" rows={1} />
            </Field>
          )}
        </VerdictForm>
      ))}
    </div>
  );
}
