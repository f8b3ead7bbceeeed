// Plays scripted vending for a number of turns, and prints the moment of each in milliseconds.
const [runs, turns] = process.argv.slice(2);
/** @type {typeof import("longhaul")} */
const { run } = await import(new URL("../../../dist/index.js", import.meta.url).href);

/** @type {number[]} */
const moments = [];
await run(
  { environment: "vending", model: "scripted", settings: { days: null }, limits: { turns: Number(turns) } },
  {
    runs,
    id: `t${turns}`,
    onRecord: ({ type }) => void (type === "turn" && moments.push(performance.now())),
  },
);
console.log(JSON.stringify(moments));
