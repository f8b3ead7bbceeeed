import { simulateSeeds } from "./simulation/simulate.ts";

simulateSeeds(1, 4);
