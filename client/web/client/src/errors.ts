import { Goodbye_Reason, Refusal_Reason } from "./protocol.js";

/** The server sent bytes that break the protocol. */
export class Malformed extends Error {
  override name = "Malformed";
}

/** The server refused a request, which had no effect. */
export class Refused extends Error {
  override name = "Refused";

  constructor(
    readonly reason: Refusal_Reason,
    detail: string,
  ) {
    super(detail || `refused: ${Refusal_Reason[reason]}`);
  }
}

const LASTING_REASONS = [
  Goodbye_Reason.BAD_TOKEN,
  Goodbye_Reason.WRONG_VERSION,
  Goodbye_Reason.KICKED,
  Goodbye_Reason.BANNED,
];

/** There is no connection. An edit that was waiting for its reply may or may not have been applied. */
export class Disconnected extends Error {
  override name = "Disconnected";

  /** `reason` is there if the server said Goodbye. */
  constructor(
    detail: string,
    readonly reason?: Goodbye_Reason,
  ) {
    super(detail || `the server said goodbye: ${Goodbye_Reason[reason ?? Goodbye_Reason.UNSPECIFIED]}`);
  }

  /** Whether connecting again in the same way would be useless or unwelcome. */
  get lasting(): boolean {
    return this.reason !== undefined && LASTING_REASONS.includes(this.reason);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
