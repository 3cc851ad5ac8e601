import { byId } from "./dom.js";

let timer: ReturnType<typeof setTimeout> | undefined;

/** A remark that goes away by itself. */
export function toast(text: string): void {
  const box = Object.assign(byId("toast", HTMLElement), { textContent: text, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => (box.hidden = true), 5000);
}
