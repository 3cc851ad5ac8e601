import { showText } from "./dom.js";

let timer: ReturnType<typeof setTimeout> | undefined;

/** A remark that goes away by itself. With no text, it goes now. */
export function toast(text: string): void {
  showText("toast", text);
  clearTimeout(timer);
  timer = setTimeout(() => showText("toast", ""), 5000);
}
