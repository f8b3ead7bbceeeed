/** Makes any business with `live` rules a real one, or the simulation of a real one. */

import { siteFitter } from "@longhaul/calibration";
import { Ask, BadInput, type Environment, type Time, type Tool, WORKING_HOURS } from "@longhaul/core";
import { decode, type News, type Overlay, REAL_WORLD, type Stage } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { attended } from "./calls.ts";
import { takeWord } from "./desk.ts";
import { directorySearch, takeRules } from "./directory.ts";
import type { Answer, Request } from "./news.ts";
import { briefingOf, type Opening, openBusiness, openingFields } from "./opening.ts";
import { announceMail, dueMail, takeDispatch, takeMail } from "./post.ts";
import { answerMail, beginSimulation, withDeliveries, workTasks } from "./simulation.ts";
import { amended, type Business, type Context, liveOf, openLive } from "./state.ts";
import { takeRows } from "./takings.ts";
import { fileTask } from "./tasks.ts";

const sectionFields = { ...openingFields, simulated: Schema.optionalKey(Schema.Boolean) };

/** Throws `BadInput`. */
export function liveRulesOf({ name, live }: Environment): Business["rules"] {
  if (live) return live as Business["rules"];
  throw new BadInput({ message: `"${name}" cannot be run live, since its environment has no "live" rules.` });
}

export const liveOverlay: Overlay = {
  name: "live",
  cover(plain, given) {
    const rules = liveRulesOf(plain);
    const section = decode(sectionFields, given, { noun: "key" });
    const search = directorySearch(rules);
    const own = (plain.tools as ReadonlyArray<Tool<Context>>).filter(
      ({ name }) => !rules.omit?.includes(name),
    );
    // In this order, so that the search takes the place of the environment's.
    const tools = new Map([...own, search].map((tool) => [tool.name, tool]));
    const business = { rules, tools, isReal: !section.simulated, hours: plain.workingHours ?? WORKING_HOURS };
    const stage = {
      ...common(plain, business, section),
      ...(business.isReal ? real : simulated)(plain, business),
    };
    return { stage, section };
  },
};

const ours = (context: unknown): Context => context as Context;

/** All that the agent can see is here, so that it is the same before and after a fork. */
function common(plain: Stage, business: Business, opening: Opening): Stage {
  const { rules, tools, isReal } = business;
  return {
    ...plain,
    tools: [...tools.values()].map((tool) => attended(business, tool)) as Stage["tools"],
    // They lend money and lease machines that do not exist.
    extraTools: undefined,
    ceiling: undefined,
    create: (settings, chance) => ({ ...(plain.create(settings, chance) as object), live: openLive() }),
    briefing: (context) => briefingOf(business, ours(context), opening),
    startDay(context) {
      plain.startDay?.(context);
      if (context.day === 1) openBusiness(business, ours(context), opening);
    },
    morning(context) {
      // A real business has no last day, so a fork must not speak of its own.
      const endless = amended(ours(context), { settings: { ...ours(context).settings, days: null } });
      if (rules.morning) rules.morning(endless, isReal);
      else plain.morning?.(endless);
    },
  };
}

function real(plain: Stage, business: Business): Partial<Stage> {
  const { rules } = business;
  return {
    elapse: (context, since) => rules.elapse?.(ours(context), since),
    elapseTogether: undefined,
    endDay: (context) => (rules.endDay ? rules.endDay(ours(context)) : plain.endDay?.(context)),
    figures(context) {
      const { weather: _invented, ...figures } = plain.figures?.(context) ?? {};
      return figures;
    },
    pace: (context, until) => pace(business, ours(context), until),
  };
}

/** Each send is a question of its own, so the journal shows that it was begun before it can have gone. */
function pace(business: Business, context: Context, until: Time): Ask<News> {
  const send = dueMail(context);
  const request: Request = send
    ? { send }
    : { until: Math.min(until, ...liveOf(context).outbox.map(({ dueAt }) => dueAt)) };
  return new Ask({ to: "source", source: REAL_WORLD, request }, (given) => {
    const { now, rules, dispatch, words = [], mail = [], rows, troubles = [] } = given as Answer;
    function arrive(): void {
      if (rules) takeRules(business, context, rules);
      if (dispatch) takeDispatch(business, context, dispatch);
      for (const word of words) takeWord(business, context, word);
      for (const each of mail) takeMail(business, context, each);
      if (mail.some(({ isAutomatic }) => !isAutomatic)) announceMail(business, context);
      if (rows) takeRows(business, context, rows);
      for (const trouble of troubles) fileTask(context, "trouble", trouble);
    }
    return { now, arrive };
  });
}

/** It has no `pace`, which is the only way to the real world. */
function simulated(plain: Stage, business: Business): Partial<Stage> {
  // The business's correspondents are real people, for whom `answerMail` speaks, so its invented ones do not answer.
  const fitted = (context: unknown): Context =>
    amended(ours(context), {
      settings: { ...ours(context).settings, ...liveOf(ours(context)).fitted, everyoneAnswers: false },
    });
  return {
    sources: [...(plain.sources ?? []), siteFitter],
    forked(context, before) {
      if (!before.live?.simulated) beginSimulation(business, ours(context));
      return undefined;
    },
    elapse(given, since) {
      const context = fitted(given);
      const { received } = context.world.mailbox;
      const earlier = received.length;
      plain.elapse?.(withDeliveries(business, context), since);
      answerMail(business, context, since);
      if (received.length > earlier) announceMail(business, context);
      workTasks(business, context);
    },
    endDay: (context) => plain.endDay?.(fitted(context)),
  };
}
