import type { Client } from "@cairn/client";

import { byId, element } from "./dom.js";

const MOST_SAID = 4;
const SAID_MS = 10_000;

/** The words of the server's script: its status lines, and what it says. */
export function wireGamePanel(client: Client): void {
  const [status, said] = [byId("game-status", HTMLElement), byId("said", HTMLElement)];
  client.on("hud", (hud) => {
    const lines = hud?.status ?? [];
    // Lines are changed in place, or a screen reader would lose its place each second.
    while (status.children.length > lines.length) status.lastElementChild?.remove();
    lines.forEach((text, at) => {
      const line = status.children.item(at) ?? status.appendChild(newLine(""));
      if (line.textContent !== text) line.textContent = text;
    });
    status.hidden = lines.length === 0;
  });
  client.on("connected", () => said.replaceChildren());
  client.on("said", (text) => {
    if (text.trim() === "") return;
    const line = said.appendChild(newLine(text));
    setTimeout(() => line.remove(), SAID_MS);
    if (said.children.length > MOST_SAID) said.firstElementChild?.remove();
  });
}

function newLine(text: string): HTMLElement {
  return Object.assign(element("div", "", text), { dir: "auto" });
}
