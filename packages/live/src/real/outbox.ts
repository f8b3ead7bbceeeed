import { createTransport } from "nodemailer";
import type { OutgoingMail, SendResult } from "../business/protocol.ts";
import { complaintOf, type Server, TIMEOUT_MS } from "./servers.ts";

export type Sending = Pick<SendResult, "outcome" | "reason">;

/** Sends through a real server, and says only what is certain. */
export class Outbox {
  readonly #server: Server;
  readonly #from: string;
  readonly #transport: ReturnType<typeof createTransport>;

  constructor(server: Server, from: string) {
    const { host, port, secure, auth, isLoopback } = server;
    this.#server = server;
    this.#from = from;
    this.#transport = createTransport({
      host,
      port,
      secure,
      auth,
      requireTLS: !isLoopback,
      ignoreTLS: isLoopback,
      connectionTimeout: TIMEOUT_MS,
      greetingTimeout: TIMEOUT_MS,
      socketTimeout: 4 * TIMEOUT_MS,
      disableFileAccess: true,
      disableUrlAccess: true,
    });
  }

  /** Rejects unless the server takes the login. */
  async check(): Promise<void> {
    await this.#transport.verify();
  }

  async send({ to, subject, body }: OutgoingMail, answers: string | undefined): Promise<Sending> {
    // A failure to connect looks like a connection lost in the middle of a mail, unless it is tried apart.
    const obstacle = await this.check().catch((cause: unknown) => complaintOf(this.#server, cause));
    if (obstacle !== undefined) return { outcome: "deferred", reason: obstacle };
    try {
      await this.#transport.sendMail({
        from: this.#from,
        to: { name: "", address: to },
        subject,
        text: body,
        ...(answers !== undefined && { inReplyTo: answers, references: answers }),
      });
      return { outcome: "sent", reason: "" };
    } catch (cause) {
      const { responseCode } = cause as { responseCode?: number };
      const outcome = responseCode === undefined ? "uncertain" : responseCode < 500 ? "deferred" : "refused";
      return { outcome, reason: complaintOf(this.#server, cause) };
    }
  }
}
