import { messageOf, protocol, Refused } from "@cairn/client";

const { AGAINST_RULES, BUSY, PAUSED, TOO_COSTLY, TOO_FAST } = protocol.Refusal_Reason;

const PASSING = new Map([
  [BUSY, "the server is busy. Try again in a moment"],
  [TOO_COSTLY, "you have had your share of the server's time. Try again in a moment"],
  [TOO_FAST, "that is too many edits in a second. Try again in a moment"],
  [PAUSED, "no more edits can wait in this pause. Try again when the world runs"],
]);

/** Whether the same request may well be taken later. */
export function isPassing(error: unknown): boolean {
  return error instanceof Refused && PASSING.has(error.reason);
}

/** For a request that the user made. `ifTooLarge` says what to do about that refusal. */
export function describeFailure(error: unknown, ifTooLarge = ""): string {
  if (!(error instanceof Refused)) return `The server may not have heard that: ${messageOf(error)}.`;
  // The game's own sentence.
  if (error.reason === AGAINST_RULES) return error.message;
  const advice = error.reason === protocol.Refusal_Reason.TOO_LARGE ? ifTooLarge : "";
  return `Refused: ${PASSING.get(error.reason) ?? error.message}. ${advice}`.trimEnd();
}
