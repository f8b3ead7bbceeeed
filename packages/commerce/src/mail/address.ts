import { quote, type Refusal, refuse } from "@longhaul/core";
import { capitalised } from "./wording.ts";

// RFC 5321 allows 254 characters.
const LONGEST_ADDRESS = 254;
const ADDRESS = /^(?:[^<>@]*<)?([\w.+'-]+@[a-z\d-]+(?:\.[a-z\d-]+)+)>?$/;

/** Gives the one address in `a@b.com` or `Name <a@b.com>`, in lower case. */
export function addressIn(text: string): string | undefined {
  return text.length > LONGEST_ADDRESS ? undefined : ADDRESS.exec(text.trim().toLowerCase())?.[1];
}

/** Gives the address of a private person, such as a customer or an applicant. They all use one invented provider. */
export function personalAddress(mailbox: string): string {
  return `${mailbox}@postbay.net`;
}

/** Gives the first name in a private person's address, such as `Dana` for `dana4417@postbay.net`. */
export function firstNameIn(address: string): string {
  return capitalised(address.replace(/\d.*/, ""));
}

export function notAnAddress(text: string): Refusal {
  return refuse(`${quote(text)} is not one email address, such as name@company.com.`);
}
