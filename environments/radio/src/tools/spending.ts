import { formatMoney, type Minor, type Refusal, refuse } from "@longhaul/core";

export function cannotAfford(price: Minor, cash: Minor): Refusal {
  return refuse(`That costs ${formatMoney(price)}, and your bank balance is ${formatMoney(cash)}.`, { cash });
}
