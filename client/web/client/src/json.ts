import { Malformed, messageOf } from "./errors.js";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** The protocol has the empty text for no value. */
export function textOf(value: unknown): string {
  return value === undefined ? "" : JSON.stringify(value);
}

export function valueIn(text: string): Json | undefined {
  try {
    return text === "" ? undefined : (JSON.parse(text) as Json);
  } catch (error) {
    throw new Malformed(`the script's JSON is damaged: ${messageOf(error)}`);
  }
}
