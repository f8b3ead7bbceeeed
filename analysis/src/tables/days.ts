import { type Minor, toMajor } from "@longhaul/core";
import { defineTable, place } from "./table.ts";

const major = (minor: Minor | undefined): number | null => (minor === undefined ? null : toMajor(minor));

export const days = defineTable({
  name: "days",
  description: "One row per seat and whole day. What an environment does not report is null.",
  columns: {
    seat: place.seat,
    day: place.day,
    cash: ["DOUBLE", "At the end of the day, in major units."],
    net_worth: ["DOUBLE", "At the end of the day, in major units."],
    revenue: ["DOUBLE", "The day's takings, in major units."],
    score: ["DOUBLE", "The score had the run ended here, in major units."],
    units_sold: ["DOUBLE", "On that day."],
    weather: ["VARCHAR", "On that day."],
  },
  read: (_cursor, emit) => ({
    next(record) {
      if (record.type !== "day") return;
      emit({
        seat: record.seat,
        day: record.day,
        cash: major(record.cash),
        net_worth: major(record.netWorth),
        revenue: major(record.revenue),
        score: major(record.score),
        units_sold: record.unitsSold,
        weather: record.weather,
      });
    },
  }),
});
