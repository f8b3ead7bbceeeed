/*
 * Compares two runs through the debugger's protocol, which also sees the variables of closures and #private fields. State
 * that a snapshot has missed is thus found even where it has yet to change a record.
 */
import { Session } from "node:inspector";

const HANDOVER = "longhaulInspected";
const shared = globalThis as Record<string, unknown>;

/** Gives the paths at which two graphs of objects differ. */
export function differencesOf(first: object, second: object): string[] {
  const session = new Session();
  session.connect();
  const differences: string[] = [];
  const seen = new Set<unknown>();
  const pairs: Array<[path: string, one: unknown, other: unknown]> = [["", first, second]];
  for (const [path, one, other] of pairs) {
    if (Object.is(one, other) || seen.has(one)) continue;
    if (Object(one) !== one || Object(other) !== other) {
      // A part that is made again when it is first needed may not have been needed yet.
      if (!path.endsWith(".Rebuilt:value")) differences.push(path);
      continue;
    }
    seen.add(one);
    const [own, others] = [partsOf(one as object, session), partsOf(other as object, session)];
    if ([...own.keys()].join() !== [...others.keys()].join()) differences.push(`${path} has other keys`);
    // A set-up is worked out from the configuration alone, and is large.
    else
      for (const [key, value] of own)
        if (key !== "setup") pairs.push([`${path}.${key}`, value, others.get(key)]);
  }
  session.disconnect();
  return differences;
}

function partsOf(object: object, session: Session): Map<string, unknown> {
  if (object instanceof Map || object instanceof Set) return new Map(Object.entries([...object]));
  const kind = object.constructor?.name;
  if (kind === "Rebuilt") return new Map([["Rebuilt:value", Reflect.get(object, "value")]]);
  const fields = Object.entries(Object.getOwnPropertyDescriptors(object)).map(
    ([key, { value, get }]) => [key, get ?? value] as const,
  );
  const hasHiddenParts =
    typeof object === "function" ||
    (typeof object.constructor === "function" &&
      /this\.#/.test(Function.prototype.toString.call(object.constructor)));
  return new Map([...fields, ...(hasHiddenParts ? hiddenPartsOf(object, session) : [])]);
}

interface Remote {
  readonly objectId?: string;
  readonly value?: unknown;
}
type Properties = ReadonlyArray<{ readonly name: string; readonly value?: Remote }>;

function hiddenPartsOf(object: object, session: Session): Array<readonly [string, unknown]> {
  /** A session within the process answers at once. */
  function post<Answer>(method: string, parameters: object): Answer {
    let answer: unknown;
    session.post(method, parameters, (_, given) => (answer = given));
    return answer as Answer;
  }
  function valueOf({ objectId, value }: Remote = {}): unknown {
    if (objectId === undefined) return value;
    post("Runtime.callFunctionOn", { objectId, functionDeclaration: `function () { ${HANDOVER} = this; }` });
    return shared[HANDOVER];
  }

  shared[HANDOVER] = object;
  const { objectId } = post<{ result: Remote }>("Runtime.evaluate", { expression: HANDOVER }).result;
  const { internalProperties = [], privateProperties = [] } = post<
    Partial<Record<"internalProperties" | "privateProperties", Properties>>
  >("Runtime.getProperties", { objectId, ownProperties: true });
  const scopes = valueOf(internalProperties.find(({ name }) => name === "[[Scopes]]")?.value) ?? [];
  return [
    ...privateProperties.map(({ name, value }) => [name, valueOf(value)] as const),
    ...Array.from(scopes as ArrayLike<{ description: string; object: object }>)
      .filter(({ description }) => description !== "Global")
      .flatMap((scope, depth) =>
        Object.entries(scope.object).map(([name, value]) => [`${depth}:${name}`, value] as const),
      ),
  ];
}
