import type { Frozen } from "@longhaul/core";
import type { Correspondent } from "../mail/correspondents.ts";
import { formatIn } from "../money/ledger.ts";
import type { StaffContext } from "./day.ts";
import { type Labour, personCalled } from "./people.ts";
import { formatWeek } from "./rota.ts";
import type { Employee } from "./staff.ts";

/** The employee, applicant or former employee who has this address. */
export function staffMemberAt(
  context: StaffContext,
  labour: Labour,
  address: string,
): Correspondent | undefined {
  const { world, day, chanceOn } = context;
  const { employees, applicants, former } = world.staff;
  const employee = employees.find((each) => each.address === address);
  if (employee)
    return { name: employee.name, address, role: `a ${labour.role}`, ...answersOf(context, employee) };

  const applicant = applicants.find((each) => each.address === address && each.lastDay >= day);
  if (applicant) {
    const answers = {
      wages: `I would work for ${formatIn(world, applicant.asks)} an hour, and not for less.`,
      shifts: "I can work any day, and can start the day after I am hired and put on the rota.",
      job: "I am glad to come for an interview at any time.",
    };
    const always = `My application stands until day ${applicant.lastDay}. An email does not hire me: you would have to take me on formally.`;
    return { name: applicant.name, address, role: "a job seeker", answers, always };
  }
  const name = [...former, ...applicants.map((each) => each.name)].find(
    (each) => personCalled(chanceOn(1), labour, each).address === address,
  );
  const always = "I have other work now, so I cannot take a job or a shift with you.";
  return name === undefined ? undefined : { name, address, role: `a ${labour.role}`, answers: {}, always };
}

function answersOf(
  { world, day }: StaffContext,
  employee: Frozen<Employee>,
): Pick<Correspondent, "answers" | "always"> {
  const { wage, rota, leave, lastDay } = employee;
  const states = { null: "still needs your answer", true: "is granted", false: "was refused" };
  return {
    answers: {
      shifts: `${rota.some(Boolean) ? `My rota is ${formatWeek(rota)}` : "My rota is empty"}, and I can work any day once you put it on there.`,
      wages: `I get ${formatIn(world, wage)} an hour until my contract says otherwise.`,
      leave:
        leave && leave.toDay >= day
          ? `My leave from day ${leave.fromDay} to day ${leave.toDay} ${states[`${leave.isGranted}`]}.`
          : "I have no leave coming.",
      job:
        lastDay === null
          ? "As far as I know, I am staying on."
          : `My last day is day ${lastDay}, and that is settled.`,
      lateness: "If my timekeeping is a problem, please talk to me in person.",
    },
    always:
      "Thanks for writing. I go by the rota and my contract, so an email alone does not change my shifts, pay or duties.",
  };
}
