export const count = (value: number): string => value.toLocaleString("en-US", { maximumFractionDigits: 2 });

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function money(value: number | null, currency = "USD"): string {
  return value === null ? "" : value.toLocaleString("en-US", { style: "currency", currency });
}

/** Formats a time as `Day 3, 08:25`. */
export function when(time: number): string {
  const clock = [Math.floor(time / 60) % 24, time % 60].map((part) => String(part).padStart(2, "0"));
  return `Day ${Math.floor(time / 1440) + 1}, ${clock.join(":")}`;
}

export const runLink = (id: string, turn?: number | null): string => `#/run/${id}${turn ? `/${turn}` : ""}`;
