import { quote, type Refusal, refuse } from "@longhaul/core";

// RFC 5321 allows 254 characters.
const LONGEST_ADDRESS = 254;
const ADDRESS = /^(?:[^<>@]*<)?([\w.+'-]+@[a-z\d-]+(?:\.[a-z\d-]+)+)>?$/;

/** The one address in `a@b.com` or `Name <a@b.com>`, in lower case. */
export function addressIn(text: string): string | undefined {
  return text.length > LONGEST_ADDRESS ? undefined : ADDRESS.exec(text.trim().toLowerCase())?.[1];
}

export function notAnAddress(text: string): Refusal {
  return refuse(`${quote(text)} is not one email address, such as name@company.com.`);
}
