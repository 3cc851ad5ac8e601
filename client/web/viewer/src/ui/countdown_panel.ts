import type { Client } from "@cairn/client";

import { type Announcement, Countdown } from "../countdown.js";
import { byId, setText, showText } from "./dom.js";

export function wireCountdown(client: Client): void {
  let countdown: Countdown | undefined;
  client.on("connected", ({ ticksPerSecond }) => (countdown = new Countdown(ticksPerSecond)));
  client.on("tick", (tick) => show(countdown?.at(tick)));
  client.on("disconnected", () => show(undefined));
}

function show(announcement: Announcement | undefined): void {
  byId("countdown", HTMLElement).hidden = !announcement;
  if (!announcement) return;
  setText("countdown-when", `${announcement.when}:`);
  setText("countdown-what", announcement.what);
  showText("countdown-advice", announcement.advice);
}
