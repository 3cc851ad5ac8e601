import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { Client } from "@cairn/client";
import { tcp } from "@cairn/client/node";

/** The real server, whose path is in CAIRN. It serves the viewer from CAIRN_VIEWER_DIR, if that is set. */
export class Server {
  readonly #clients: Client[] = [];

  private constructor(
    private readonly child: ChildProcess,
    readonly gamePort: number,
    readonly httpPort: number,
  ) {}

  static async start(options: string[], httpPort = 0): Promise<Server> {
    const { CAIRN, CAIRN_VIEWER_DIR } = process.env;
    if (!CAIRN) throw new Error("set CAIRN to the absolute path of the server");
    const ports = ["--listen", "127.0.0.1:0", "--http", `127.0.0.1:${httpPort}`];
    const viewer = CAIRN_VIEWER_DIR ? ["--viewer-dir", CAIRN_VIEWER_DIR] : [];
    // A server with no --data keeps its world there, and would push the user's own worlds out.
    const state = mkdtempSync(join(tmpdir(), "cairn-state-"));
    const child = spawn(CAIRN, ["serve", ...options, ...ports, ...viewer], {
      env: { ...process.env, XDG_STATE_HOME: state },
      stdio: ["ignore", "ignore", "pipe"],
    });
    for (const end of ["exit", "error"]) child.once(end, () => rmSync(state, { recursive: true, force: true }));
    process.once("exit", () => child.kill());
    await once(child, "spawn");
    let log = "";
    for await (const line of createInterface(child.stderr)) {
      log += `${line}\n`;
      const found = /game clients on \S+:(\d+), HTTP on \S+:(\d+)/.exec(line);
      if (!found) continue;
      setImmediate(() => child.stderr.resume());
      return new Server(child, Number(found[1]), Number(found[2]));
    }
    throw new Error(`the server did not start:\n${log}`);
  }

  get page(): string {
    return `http://127.0.0.1:${this.httpPort}/`;
  }

  /** A client over TCP, which is closed with the server. */
  async connect(token = "", name = ""): Promise<Client> {
    const client = new Client(tcp("127.0.0.1", this.gamePort), { reconnect: false });
    this.#clients.push(client);
    await client.connect(token, name);
    return client;
  }

  async stop(): Promise<void> {
    for (const client of this.#clients) client.close();
    if (this.child.kill()) await once(this.child, "exit");
  }
}

export const YARD = fileURLToPath(new URL("yard.toml", import.meta.url));
export const KEEP = fileURLToPath(new URL("keep.toml", import.meta.url));
export const SPAN = fileURLToPath(new URL("span.toml", import.meta.url));
export const PEN = fileURLToPath(new URL("pen.toml", import.meta.url));
export const GORGE = fileURLToPath(new URL("gorge.toml", import.meta.url));
export const POND = fileURLToPath(new URL("pond.toml", import.meta.url));

export function example(name: string): string {
  return fileURLToPath(new URL(`../../../examples/${name}.toml`, import.meta.url));
}

/** Waits for the first tick at which the mirror is whole and `holds` is true. */
export async function until(client: Client, holds: () => boolean): Promise<void> {
  do await client.synced();
  while (!holds());
}
