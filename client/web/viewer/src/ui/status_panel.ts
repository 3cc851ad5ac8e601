import { type Client, protocol } from "@cairn/client";

import { poll } from "../poll.js";
import { describeFailure } from "../refusals.js";
import { byId, setText, showText } from "./dom.js";
import { describeRate, figure } from "./figures.js";
import { toast } from "./toast.js";

const ROLES = new Map([
  [protocol.Role.VIEWER, "Viewer"],
  [protocol.Role.PLAYER, "Player"],
  [protocol.Role.OPERATOR, "Operator"],
]);

/** The server's tick, load and traffic, and an operator's orders. */
export function wireStatusPanel(client: Client): void {
  let paused = false;
  let last: { bytes: bigint; atMs: number } | undefined;

  client.on("connected", ({ role, scripted }) => {
    setText("role", ROLES.get(role) ?? "Token");
    byId("operator", HTMLElement).hidden = role !== protocol.Role.OPERATOR;
    byId("reload-script", HTMLElement).hidden = !scripted;
    last = undefined;
  });
  client.on("disconnected", () => {
    showState("offline");
    byId("operator", HTMLElement).hidden = true;
  });
  client.on("tick", (tick) => {
    if (tick.paused !== paused) setText("pause", tick.paused ? "Resume" : "Pause");
    paused = tick.paused;
    setText("tick", figure(tick.tick));
    showState(tick.pendingChunks > 0 ? "loading" : paused ? "paused" : tick.atRest ? "at rest" : "running");
  });

  poll(client, 1000, async () => {
    const status = await client.askStatus();
    const now = { bytes: status.bytesStreamed, atMs: performance.now() };
    setText("tick-time", `${status.tickMsMean.toFixed(1)} ms, worst ${status.tickMsMax.toFixed(1)}`);
    setText("clients", figure(status.clients));
    if (last) setText("traffic", describeRate((1000 * Number(now.bytes - last.bytes)) / (now.atMs - last.atMs)));
    last = now;
    showText("disk-fault", status.diskFault && `The world cannot be saved: ${status.diskFault}`);
  });

  const onClick = (id: string, command: () => Promise<unknown>) => {
    byId(id, HTMLButtonElement).addEventListener("click", () => {
      command().catch((error: unknown) => toast(describeFailure(error)));
    });
  };
  onClick("pause", () => (paused ? client.resume() : client.pause()));
  onClick("step", () => client.step());
  onClick("reload-script", () => client.reloadScript().then(() => toast("The script was reloaded.")));
}

function showState(state: string): void {
  for (const id of ["state", "bar-state"]) setText(id, state);
}
