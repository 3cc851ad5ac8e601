import { showText } from "./dom.js";
import { counted } from "./figures.js";

export function showWaiting(edits: number, paused: boolean): void {
  const waiting = `${counted(edits, "edit")} ${edits === 1 ? "waits" : "wait"}`;
  showText(
    "waiting",
    edits === 0 ? "" : paused ? `Paused: ${waiting} for the next tick.` : `${waiting} for the server.`,
  );
}
