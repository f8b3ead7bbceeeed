import { BANK, balanceOf, transfer } from "@longhaul/commerce";
import { defineTool, formatMoney, type Minor, refuse, type Tool, toMinor } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { leasingSettings, type Settings } from "../settings.ts";
import { SITES } from "../sites.ts";
import { emptySlot } from "../tools.ts";
import { type Context, leaseEnded, machineLeased, type Part } from "../world.ts";

/**
 * Today's fees for leased machines. A machine that was given back today is charged for too. Otherwise an agent could
 * lease one each morning and return it each evening, and never pay the fee.
 */
export function leaseFees({ world, settings, day }: Context): Minor {
  const returned = Object.keys(world.leasesEnded).filter((site) => world.leasesEnded[site] === day);
  const sites = new Set([...world.machines.slice(1).map(({ site }) => site), ...returned]);
  return sites.size * toMinor(settings.leaseFee);
}

function leasingTools({ extraSites, leaseDeposit, leaseFee }: Settings): Tool<Context>[] {
  const parameters = { site: Schema.Literals(SITES.slice(1, 1 + extraSites).map(({ name }) => name)) };
  const deposit = toMinor(leaseDeposit);

  const lease = defineTool({
    name: "lease_machine",
    description: `Leases a machine like yours at another site, which has its own customers. It costs ${formatMoney(deposit)} to install and adds ${formatMoney(toMinor(leaseFee))} to your daily fee.`,
    parameters,
    minutes: 300,
    stakes: () => ({ spends: deposit }),
    run(context: Context, { site }) {
      const cash = balanceOf(context.world, BANK);
      if (context.world.machines.some((machine) => machine.site === site))
        return refuse(`You already have a machine at the ${site}.`);
      if (cash < deposit) return refuse(`Your bank balance is only ${formatMoney(cash)}.`, { cash });
      transfer(context, { from: BANK, to: "landlord", amount: deposit, reason: "installation", memo: site });
      context.emit(machineLeased({ site }));
      return `The machine is installed. Its slots are ${site}-A1 to ${site}-D3, and your machine tools now cover it too.`;
    },
  });

  const end = defineTool({
    name: "end_lease",
    description: "Gives a leased machine back. Its goods return to storage, and today's fee is its last.",
    parameters,
    minutes: 300,
    run(context: Context, { site }) {
      const machine = context.world.machines.find((each) => each.site === site);
      if (!machine) return refuse(`You have no machine at the ${site}.`);
      for (const slot of machine.slots) emptySlot(context, slot);
      context.emit(leaseEnded({ site }));
      return `The lease at the ${site} has ended.`;
    },
  });

  return extraSites === 0 ? [] : [lease, end];
}

/** More machines at other sites, which the setting `extraSites` offers. */
export const leasing: Part = {
  name: "leasing",
  settings: leasingSettings,
  create: () => ({ leasesEnded: {} }),
  extraTools: leasingTools,
};
