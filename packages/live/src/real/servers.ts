/** Where the mail servers are. Only the environment says, so no journal or file holds a password. */
import { addressIn } from "@longhaul/commerce/real";
import { BadInput, messageOf } from "@longhaul/core";

export interface Server {
  readonly host: string;
  readonly port: number;
  /** TLS from the first byte. */
  readonly secure: boolean;
  /** Otherwise STARTTLS is demanded. */
  readonly isLoopback: boolean;
  readonly auth: { readonly user: string; readonly pass: string } | undefined;
  /** The mailbox, for IMAP. */
  readonly path: string;
}

const PORTS: Readonly<Record<string, number>> = { imap: 143, imaps: 993, smtp: 587, smtps: 465 };
export const TIMEOUT_MS = 30_000;

export function serverFor(protocol: "imap" | "smtp"): Server {
  const variable = `LIVE_${protocol.toUpperCase()}_URL`;
  try {
    const url = new URL(process.env[variable] ?? "");
    const scheme = url.protocol.slice(0, -1);
    if (![protocol, `${protocol}s`].includes(scheme) || url.hostname === "") throw new Error(scheme);
    const [user = "", pass = "", path] = [url.username, url.password, url.pathname.slice(1)].map(
      decodeURIComponent,
    );
    return {
      host: url.hostname.replace(/^\[|\]$/g, ""),
      port: Number(url.port || PORTS[scheme]),
      secure: scheme !== protocol,
      isLoopback: /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname),
      auth: user === "" ? undefined : { user, pass },
      path: path || "INBOX",
    };
  } catch {
    // The parser's own error would quote the password.
    throw new BadInput({
      message: `Set ${variable} to ${protocol}s://USER:PASSWORD@HOST:PORT. In the user and the password, write @ as %40, / as %2F, # as %23 and % as %25.`,
    });
  }
}

export function senderOn({ auth }: Server): string {
  const from = process.env.LIVE_MAIL_FROM ?? auth?.user ?? "";
  if (addressIn(from) !== undefined) return from;
  throw new BadInput({
    message: "Set LIVE_MAIL_FROM to the business's address, as Name <name@example.com>.",
  });
}

/** A server's complaint, fit for a journal. */
export function complaintOf({ auth, host }: Server, cause: unknown): string {
  const said = (cause as { responseText?: string }).responseText ?? messageOf(cause);
  return [auth?.pass, host]
    .reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "…") : text), said)
    .replace(/\b\d+(?:\.\d+){3}\b|(?:[\da-f]*:){3,}[\da-f]+/gi, "…")
    .slice(0, 300);
}
