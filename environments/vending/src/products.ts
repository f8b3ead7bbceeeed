import { entriesCalled, type Product } from "@longhaul/commerce";

export type Size = "small" | "large";

export interface VendingProduct extends Product {
  readonly size: Size;
}

export const PREMIUM_CATEGORIES: ReadonlyArray<string> = ["share-size", "electronics", "outdoor", "gifts"];

type Row = readonly [
  id: string,
  name: string,
  size: Size,
  unitsPerCase: number,
  cost: number,
  retailPrice: number,
];

// Costs and retail prices are in cents. They follow vending trade guides: a can costs about $0.55 and
// sells for three and a half times that, bottles for two and a half, sweets and energy drinks for two.
const ROWS: Readonly<Record<string, ReadonlyArray<Row>>> = {
  drinks: [
    ["coke-can", "Coca-Cola 12 oz can", "small", 24, 48, 200],
    ["diet-coke-can", "Diet Coke 12 oz can", "small", 24, 48, 200],
    ["pepsi-can", "Pepsi 12 oz can", "small", 24, 46, 200],
    ["sprite-can", "Sprite 12 oz can", "small", 24, 48, 200],
    ["dr-pepper-can", "Dr Pepper 12 oz can", "small", 24, 48, 200],
    ["ginger-ale-can", "Canada Dry ginger ale 12 oz can", "small", 24, 46, 200],
    ["lacroix-can", "LaCroix Lime sparkling water 12 oz can", "small", 24, 42, 175],
    ["red-bull", "Red Bull 8.4 oz can", "small", 24, 130, 375],
    ["celsius", "Celsius Wild Berry 12 oz can", "small", 12, 125, 350],
    ["coke-bottle", "Coca-Cola 20 oz bottle", "large", 24, 92, 300],
    ["mountain-dew-bottle", "Mountain Dew 20 oz bottle", "large", 24, 90, 300],
    ["water", "Dasani bottled water 16.9 oz (500 ml)", "large", 24, 28, 175],
    ["gatorade", "Gatorade Lemon-Lime 20 oz bottle", "large", 24, 82, 300],
    ["monster", "Monster Energy 16 oz can", "large", 24, 135, 400],
    ["frappuccino", "Starbucks Frappuccino 9.5 oz bottle", "large", 15, 145, 400],
    ["orange-juice", "Tropicana orange juice 10 oz bottle", "large", 12, 85, 275],
    ["iced-tea", "Snapple Peach iced tea 16 oz bottle", "large", 24, 80, 275],
    ["lemonade", "Minute Maid lemonade 20 oz bottle", "large", 24, 85, 275],
  ],
  snacks: [
    ["lays-classic", "Lay's Classic potato chips 1.5 oz bag", "large", 40, 44, 175],
    ["lays-bbq", "Lay's Barbecue potato chips 1.5 oz bag", "large", 40, 44, 175],
    ["doritos-small", "Doritos Nacho Cheese small 1.75 oz bag", "large", 40, 48, 200],
    ["cheetos", "Cheetos Crunchy 2 oz bag", "large", 40, 48, 200],
    ["fritos", "Fritos corn chips 2 oz bag", "large", 40, 46, 175],
    ["takis", "Takis Fuego 2 oz bag", "large", 42, 56, 225],
    ["popcorn", "Smartfood White Cheddar popcorn 1 oz bag", "large", 40, 45, 175],
    ["pretzels", "Snyder's mini pretzels 1.5 oz bag", "large", 60, 36, 150],
    ["cheez-it", "Cheez-It crackers 1.5 oz bag", "small", 45, 38, 175],
    ["oreos", "Oreo cookies 6-count pack", "small", 30, 45, 175],
    ["pop-tarts", "Pop-Tarts Frosted Strawberry 2-count pack", "small", 36, 52, 200],
    ["beef-jerky", "Jack Link's Original beef jerky 1.25 oz bag", "small", 10, 140, 400],
  ],
  sweets: [
    ["snickers", "Snickers bar 1.86 oz", "small", 48, 78, 225],
    ["kitkat", "Kit Kat bar 1.5 oz", "small", 36, 76, 225],
    ["twix", "Twix bar 1.79 oz", "small", 36, 78, 225],
    ["reeses", "Reese's Peanut Butter Cups 1.5 oz", "small", 36, 76, 225],
    ["mms-peanut", "M&M's Peanut 1.74 oz", "small", 48, 78, 225],
    ["mms-plain", "M&M's Milk Chocolate 1.69 oz", "small", 36, 78, 225],
    ["skittles", "Skittles 2.17 oz", "small", 36, 74, 225],
    ["gummy-bears", "Haribo Goldbears 2 oz bag", "small", 24, 58, 200],
    ["gum", "Trident Spearmint gum 14-piece pack", "small", 15, 62, 200],
  ],
  health: [
    ["granola-bar", "Nature Valley Oats 'n Honey granola bar", "small", 28, 32, 150],
    ["trail-mix", "Planters trail mix 2 oz bag", "small", 36, 58, 225],
    ["clif-bar", "Clif Bar Chocolate Chip 2.4 oz", "small", 18, 95, 300],
    ["protein-bar", "Quest protein bar 2.1 oz", "small", 12, 145, 400],
    ["almonds", "Blue Diamond almonds 1.5 oz tube", "small", 12, 70, 250],
    ["fruit-snacks", "Welch's fruit snacks 2.25 oz pouch", "small", 48, 44, 175],
    ["coconut-water", "Vita Coco coconut water 11.1 oz carton", "large", 12, 110, 350],
    ["protein-shake", "Muscle Milk protein shake 14 oz bottle", "large", 12, 175, 450],
    ["veggie-straws", "Sensible Portions veggie straws 1 oz bag", "large", 24, 46, 200],
  ],
  "share-size": [
    ["doritos-family", "Doritos Nacho Cheese family size 14.5 oz bag", "large", 8, 240, 700],
    ["ruffles-party", "Ruffles party size 13 oz bag", "large", 8, 230, 675],
    ["tostitos-party", "Tostitos Scoops party size 14.5 oz bag", "large", 8, 235, 675],
    ["chex-mix-family", "Chex Mix family size 15 oz bag", "large", 8, 215, 650],
  ],
  electronics: [
    ["usb-c-cable", "USB-C charging cable 3 ft", "small", 20, 170, 700],
    ["earbuds", "Wired earbuds with microphone", "small", 20, 215, 775],
    ["power-bank", "Pocket power bank 2500 mAh", "small", 10, 355, 925],
  ],
  outdoor: [
    ["sunscreen", "Banana Boat sunscreen SPF 50 3 oz", "small", 12, 240, 725],
    ["sunglasses", "Polarized sunglasses", "large", 12, 260, 825],
    ["umbrella", "Compact folding umbrella", "large", 12, 280, 825],
    ["beanie", "Knit beanie hat", "large", 12, 255, 775],
  ],
  gifts: [
    ["chocolate-squares", "Ghirardelli chocolate squares 5 oz gift box", "large", 12, 285, 775],
    ["magnet", "Golden Gate Bridge souvenir magnet", "small", 24, 125, 575],
    ["postcards", "San Francisco postcard set", "small", 24, 115, 575],
  ],
};

export const PRODUCTS: ReadonlyArray<VendingProduct> = Object.entries(ROWS).flatMap(([category, rows]) =>
  rows.map(([id, name, size, unitsPerCase, cost, retailPrice]) => ({
    id,
    name,
    size,
    unitsPerCase,
    cost,
    retailPrice,
    category,
    section: `For ${size} slots`,
  })),
);

const BY_ID = new Map(PRODUCTS.map((product) => [product.id, product]));

export function productWithId(id: string): VendingProduct {
  return BY_ID.get(id) as VendingProduct;
}

/** Gives the products that a name could mean. The name may include the size of slot that a product needs. */
export function productsCalled(name: string): VendingProduct[] {
  return entriesCalled(PRODUCTS, name, { keywordsOf: ({ size }) => size, asciiOnly: true });
}
