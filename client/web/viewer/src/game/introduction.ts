import { type Client, protocol } from "@cairn/client";

import { ignoreRequestFailure } from "../poll.js";
import type { Link } from "../ui/link.js";

/**
 * A name takes a new connection, and to a script that makes a guest a new player. So a game asks for it at once, before
 * there is anything to lose, and never again.
 */
export function wireIntroduction(
  client: Pick<Client, "on">,
  link: Pick<Link, "name" | "rename">,
  askForName: () => Promise<string | undefined>,
): void {
  client.on("connected", ({ scripted, role, player }) => {
    if (!scripted || role === protocol.Role.VIEWER || player?.subject || link.name !== undefined) return;
    askForName()
      .then((name) => link.rename(name ?? ""))
      .catch(ignoreRequestFailure);
  });
}
