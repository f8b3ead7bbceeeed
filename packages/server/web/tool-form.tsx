/** This module makes a form for any tool from the tool's JSON Schema. */
import type { JSX } from "preact";
import type { Game } from "../src/viewer/shapes.ts";
import { Field, submitting } from "./parts.tsx";

export type Tool = Game["moves"][number]["tools"][number];

interface Shape {
  readonly type?: string;
  readonly description?: string;
  readonly enum?: ReadonlyArray<string | number>;
  readonly anyOf?: ReadonlyArray<Shape>;
  readonly items?: Shape;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly maxLength?: number;
}

const LONG_TEXT = 1000;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Converts a field's text to its type. Text that does not fit is sent as typed, and is refused as a model's
 * mistake would be.
 */
function valueOf(text: string, { type, items, anyOf, properties }: Shape): unknown {
  if (type === "string" || anyOf?.every((each) => each.type === "string")) return text;
  if (/^\s*[[{]/.test(text)) return parsed(text);
  if (properties) return recordOf(text, properties);
  if (type !== "array") return parsed(text);
  const parts = items?.properties ? text.trim().split(/\n+/) : text.split(",");
  return parts.map((item) => valueOf(item.trim(), items ?? {}));
}

/**
 * Reads values between commas, in the order of the properties. The last property takes the rest of the text,
 * commas and all.
 */
function recordOf(text: string, properties: NonNullable<Shape["properties"]>): object {
  const [shapes, parts] = [Object.entries(properties), text.split(",")];
  const values = shapes.flatMap(([key, shape], at) => {
    const part = (at === shapes.length - 1 ? parts.slice(at).join(",") : (parts[at] ?? "")).trim();
    return part === "" ? [] : [[key, valueOf(part, shape)] as const];
  });
  return Object.fromEntries(values);
}

function hintOf({ description, type, items, properties }: Shape): string {
  const keys = Object.keys(items?.properties ?? properties ?? {}).join(", ");
  const layouts: Record<string, string> = {
    array: keys === "" ? "Separate them with commas." : `One to a line, as: ${keys}`,
    object: keys === "" ? "As JSON." : `As: ${keys}`,
  };
  return [description, layouts[type ?? ""]].filter(Boolean).join(" ");
}

function Control({
  name,
  shape,
  isRequired,
}: {
  name: string;
  shape: Shape;
  isRequired: boolean;
}): JSX.Element {
  const choices = shape.type === "boolean" ? ["true", "false"] : shape.enum;
  const common = { name, required: isRequired };
  if (choices)
    return (
      <select {...common}>
        {["", ...choices].map((choice) => (
          <option>{choice}</option>
        ))}
      </select>
    );
  if (shape.type === "integer" || shape.type === "number")
    return <input {...common} type="number" step="any" />;
  return (shape.maxLength ?? 0) >= LONG_TEXT || shape.items?.properties ? (
    <textarea {...common} rows={5} />
  ) : (
    <input {...common} autocomplete="off" />
  );
}

export function ToolForm({
  tool,
  isBusy,
  onCall,
}: {
  tool: Tool;
  isBusy: boolean;
  onCall: (args: object) => void;
}): JSX.Element {
  const shapes = (tool.parameters.properties ?? {}) as Readonly<Record<string, Shape>>;
  const required = (tool.parameters.required ?? []) as ReadonlyArray<string>;
  const call = submitting((fields) =>
    onCall(
      Object.fromEntries(
        Object.entries(fields).map(([name, text]) => [name, valueOf(text, shapes[name] ?? {})]),
      ),
    ),
  );
  return (
    <form class="card" aria-label={tool.name} onSubmit={call}>
      <p>{tool.description}</p>
      {Object.entries(shapes).map(([name, shape]) => (
        <Field label={required.includes(name) ? name : `${name} (optional)`} hint={hintOf(shape)}>
          <Control name={name} shape={shape} isRequired={required.includes(name)} />
        </Field>
      ))}
      <button type="submit" class="primary" disabled={isBusy}>
        Call {tool.name}
      </button>
    </form>
  );
}
