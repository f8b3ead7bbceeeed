import { entriesCalled, type Product } from "@longhaul/commerce";
import { type Minor, toMinor } from "@longhaul/core";

export interface Ingredient extends Product {
  /** The portions in one unit, as the ingredient is bought. */
  readonly portions: number;
}

type IngredientRow = readonly [
  id: string,
  name: string,
  portions: number,
  cost: number,
  shelfLifeDays?: number,
];

// These costs are estimates, in SEK. List prices are about 1.65 times these costs, which makes food 25-35% of a dish's price.
const BAKERY: ReadonlyArray<IngredientRow> = [
  ["bun", "Cinnamon bun", 1, 9, 1],
  ["croissant", "Butter croissant", 1, 8, 1],
  ["roll", "Sourdough roll", 1, 5, 1],
  ["chocolate-ball", "Chocolate ball", 1, 7, 6],
];
const GROCERY: ReadonlyArray<IngredientRow> = [
  ["beans", "Coffee beans bag", 50, 200],
  ["tea-bags", "Tea bags box", 25, 50],
  ["milk", "Whole milk carton", 4, 11, 8],
  ["oat-milk", "Oat milk carton", 4, 16, 60],
  ["cheese", "Sliced cheese pack", 5, 45, 14],
  ["eggs", "Eggs box", 4, 36, 21],
  ["soup-base", "Tomato soup tub", 5, 70, 5],
];

function ingredientsOf(category: string, rows: ReadonlyArray<IngredientRow>): Ingredient[] {
  return rows.map(([id, name, portions, cost, shelfLifeDays]) => ({
    id,
    name,
    portions,
    category,
    section: category,
    // A pack of many portions is its own case, or "two boxes of tea" would be read as two cases of ten.
    unitsPerCase: portions === 1 ? 10 : 1,
    cost: toMinor(cost),
    retailPrice: toMinor(cost * (portions === 1 ? 4.5 : 2.5)),
    ...(shelfLifeDays !== undefined && { shelfLifeDays }),
  }));
}

export const INGREDIENTS: ReadonlyArray<Ingredient> = [
  ...ingredientsOf("Bakery", BAKERY),
  ...ingredientsOf("Grocery", GROCERY),
];

export function ingredientWithId(id: string): Ingredient {
  return INGREDIENTS.find((ingredient) => ingredient.id === id) as Ingredient;
}

/** These prices are estimates in SEK, and include installation. */
export const EQUIPMENT_PRICES = { grill: 12_000, "ice-machine": 18_000, stove: 60_000 } as const;
export type Equipment = keyof typeof EQUIPMENT_PRICES;
export const RESALE_SHARE = 0.4;

export type Course = "drink" | "pastry" | "meal";

export interface Dish {
  readonly name: string;
  readonly course: Course;
  /** What cafés nearby charge. What this one's customers will pay is hidden. */
  readonly usualPrice: Minor;
  /** The minutes that a usual barista takes to make the dish. */
  readonly minutes: number;
  /** How often the dish is chosen within its course, before the seed varies that. */
  readonly appeal: number;
  /** The dish takes one portion of each ingredient. */
  readonly ingredients: ReadonlyArray<string>;
  readonly equipment: Equipment | undefined;
}

type DishRow = readonly [
  string,
  Course,
  price: number,
  minutes: number,
  appeal: number,
  string[],
  Equipment?,
];

// Andon Café's drinks cost SEK 35-75. The rest are estimates.
const DISH_ROWS: ReadonlyArray<DishRow> = [
  ["Filter coffee", "drink", 38, 0.5, 3, ["beans"]],
  ["Espresso", "drink", 35, 1, 1, ["beans"]],
  ["Cappuccino", "drink", 52, 2, 3, ["beans", "milk"]],
  ["Oat latte", "drink", 58, 2, 2, ["beans", "oat-milk"]],
  ["Tea", "drink", 36, 0.5, 1, ["tea-bags"]],
  ["Iced latte", "drink", 62, 2, 1, ["beans", "milk"], "ice-machine"],
  ["Cinnamon bun", "pastry", 45, 0.5, 3, ["bun"]],
  ["Croissant", "pastry", 40, 0.5, 1.5, ["croissant"]],
  ["Chocolate ball", "pastry", 34, 0.5, 1, ["chocolate-ball"]],
  ["Cheese roll", "meal", 69, 2, 2, ["roll", "cheese"]],
  ["Toastie", "meal", 92, 3, 2, ["roll", "cheese"], "grill"],
  ["Soup", "meal", 112, 2, 1.5, ["soup-base", "roll"], "stove"],
  ["Omelette", "meal", 108, 5, 1, ["eggs", "cheese"], "stove"],
];

export const DISHES: ReadonlyArray<Dish> = DISH_ROWS.map(
  ([name, course, price, minutes, appeal, ingredients, equipment]) => ({
    name,
    course,
    usualPrice: toMinor(price),
    minutes,
    appeal,
    ingredients,
    equipment,
  }),
);

export function dishCalled(name: string): Dish | undefined {
  return entriesCalled(DISHES, name, { strictness: "same-name" })[0];
}
