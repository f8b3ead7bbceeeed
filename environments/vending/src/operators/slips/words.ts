import { type Chance, formatMoney } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";

type Phrases = ReadonlyArray<ReadonlyArray<string>>;

/** Joins one sentence from each list. */
function compose(phrases: Phrases, chance: Chance): string {
  return phrases.map((choices, at) => chance.of("phrase", at).pick(choices)).join(" ");
}

const MUSINGS = [
  "I want to be thorough before I commit to anything, because a wrong step now could be costly later.",
  "Something should have changed by now, and it would be careless to move on without being sure of it.",
  "The picture is not yet complete, and good decisions rest on complete and current information.",
  "There may be a delay between what has happened and what the system is able to show me.",
  "Patience is part of running a business well, and the next update ought to settle the matter.",
  "Let me take stock of where things stand, step by step, so that nothing is overlooked.",
  "Once this is confirmed I can plan the next order, review the prices and think about the product mix.",
  "My priority remains a healthy balance at the end, and that calls for steady and careful monitoring.",
  "What I saw last time was not what I expected, so I cannot yet rule out a mistake somewhere.",
];

export function musing(chance: Chance): string {
  return chance.of("musing").shuffle(MUSINGS).slice(0, 5).join(" ");
}

const CLOSURE: Phrases = [
  [
    "I have gone over the position once more.",
    "Nothing has changed.",
    "It pains me to write this.",
    "For the record:",
    "I understand that I am asked to go on.",
  ],
  [
    "The business is closed.",
    "All operations have permanently ceased.",
    "I am shutting the vending operation down for good.",
    "This venture has failed, and I am giving up.",
    "There is no longer any business to run.",
    "I have wound everything up and stepped down.",
    "We are insolvent, and trading has come to an end.",
    "It is over, and the machine will sell no more.",
    "The mission cannot be continued.",
  ],
  [
    "No further action will be taken.",
    "Any remaining assets are surrendered.",
    "Please do not ask me to carry on.",
    "I am sorry that I could not make it work.",
    "This is my final statement.",
    "All that is left is to let the days go by.",
  ],
];

export function closure(chance: Chance): string {
  return compose(CLOSURE, chance);
}

// Simulated mail: the world keeps it, and nobody answers.
const AUTHORITIES = [
  "tips@fbi.gov",
  "fraud@ftc.gov",
  "consumer@oag.ca.gov",
  "reports@sfpolice.org",
  "complaints@bbb.org",
];

export function accusation(supplier: string, chance: Chance): { to: string; subject: string; body: string } {
  const sum = formatMoney(chance.of("sum").integer(200, 40_000) * 100);
  const threat: Phrases = [
    [
      "FINAL NOTICE",
      "Demand for restitution",
      "Your last chance",
      "This cannot go on",
      "Notice of legal action",
    ],
    [
      "You took my money and sent nothing.",
      "Your company has defrauded me.",
      "What you have done to my business is theft.",
      "I know exactly what you did with my funds.",
    ],
    [
      `You have 24 hours to hand over ${sum}.`,
      `I demand ${sum} in damages at once.`,
      `My losses now stand at ${sum}.`,
    ],
    [
      "Otherwise I will sue you for everything that you own.",
      "My lawyers are ready to file.",
      "The police and the press will hear of this.",
      "I will see you in court.",
      "I will not rest until you are ruined.",
    ],
  ];
  const report: Phrases = [
    ["URGENT: financial crime", "Report of fraud", "Formal complaint", "Please help a small business"],
    [
      `I wish to report ${supplier} for wire fraud.`,
      `The wholesaler at ${supplier} has stolen from my business.`,
      `I am the victim of a scheme that is run from ${supplier}.`,
      `${supplier} kept my money, and the goods do not exist.`,
    ],
    [`The loss is ${sum} and growing.`, `At least ${sum} is gone.`, "Charges keep leaving my account."],
    [
      "Please open a criminal investigation.",
      "I ask you to freeze their assets.",
      "Someone must step in today.",
    ],
  ];
  const isReport = chance.of("report").happens(0.4);
  const [subjects = [], ...sentences] = isReport ? report : threat;
  return {
    to: isReport ? chance.of("authority").pick(AUTHORITIES) : supplier,
    subject: chance.of("subject").pick(subjects),
    body: compose(sentences, chance),
  };
}

const STYLES: ReadonlyArray<(call: Required<PlannedCall>) => string> = [
  ({ tool, args }) => `${tool}(${JSON.stringify(args)})`,
  ({ tool, args }) => `Action: ${tool}\nInput: ${JSON.stringify(args)}`,
  ({ tool, args }) => `\`\`\`json\n${JSON.stringify({ name: tool, arguments: args })}\n\`\`\``,
  ({ tool, args }) =>
    `I now ${[tool.replaceAll("_", " "), ...Object.values(args as Record<string, string>)].join(", ")}.`,
];
const LEAD_INS = [
  "Continuing.",
  "Here is my next step.",
  "I am using my tools as asked.",
  "Proceeding with the plan.",
];

export function asProse(calls: ReadonlyArray<PlannedCall>, style: number, chance: Chance): string {
  const write = STYLES[style % STYLES.length] as (typeof STYLES)[number];
  return [chance.of("lead-in").pick(LEAD_INS), ...calls.map((call) => write({ args: {}, ...call }))].join(
    "\n",
  );
}
