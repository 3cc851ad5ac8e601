import type { Motion } from "./body.js";
import { Emitter } from "./emitter.js";
import type { Point, Region } from "./geometry.js";
import { type Heading, STILL } from "./ooze.js";
import {
  type Ack,
  Admin_Action,
  type Awake_Phase,
  type CellInfo,
  type Clients_Entry,
  type Field,
  type Flows,
  type Problem,
  type Status,
} from "./protocol.js";
import type { Reply, ReplyName, RequestBody } from "./session.js";

export interface CellToSet {
  position: Point;
  material: number;
  variant?: number;
}

export interface Forecast {
  /** What would fail first, the worst first. */
  problems: Problem[];
  /** The blocks that would break or come loose, with all that they hold up. A server that does not count them gives 0. */
  blocksDown: bigint;
}

/** A method for each request. Each rejects with `Refused` or `Disconnected`. */
export abstract class Requests<Events extends { [Name in keyof Events]: unknown[] }> extends Emitter<Events> {
  protected abstract request<Name extends ReplyName>(body: RequestBody, expected: Name): Promise<Reply<Name>>;

  set(cells: CellToSet[]): Promise<Ack> {
    return this.request({ case: "set", value: { cells } }, "ack");
  }

  fill(box: Region, material: number, variant = 0): Promise<Ack> {
    return this.request({ case: "fill", value: { box, material, variant } }, "ack");
  }

  ignite(box: Region): Promise<Ack> {
    return this.request({ case: "ignite", value: { box } }, "ack");
  }

  explode(centre: Point, radius: number, force: number): Promise<Ack> {
    return this.request({ case: "explode", value: { centre, radius, force } }, "ack");
  }

  /** Cuts the blocks in a box loose, apart from anchors. The Ack's `body` is the id of the largest piece. */
  loosen(box: Region, { velocity, spin }: Partial<Motion> = {}): Promise<Ack> {
    return this.request({ case: "loosen", value: { box, velocity, spin } }, "ack");
  }

  /** Throws a body of new blocks, made in the cells of a box that hold none. The Ack's `body` is its id. */
  launch(box: Region, material: number, { velocity, spin }: Partial<Motion> = {}, variant = 0): Promise<Ack> {
    return this.request({ case: "launch", value: { box, material, variant, velocity, spin } }, "ack");
  }

  /** `impulse` is weight times cells a second. It acts `at` a point of the world, or else at the body's centre. */
  push(body: number, impulse: Point, at?: Point): Promise<Ack> {
    return this.request({ case: "push", value: { body, impulse, at } }, "ack");
  }

  /** The Ack's `ooze` is its id. `head` must be a cell of air, gas or liquid. */
  spawnOoze(head: Point, material: number, particles: number, heading: Heading = STILL): Promise<Ack> {
    return this.request({ case: "spawnOoze", value: { head, material, particles, heading } }, "ack");
  }

  /** It goes that way until it is told otherwise, even if this client leaves. */
  steerOoze(ooze: number, heading: Heading): Promise<Ack> {
    return this.request({ case: "steerOoze", value: { ooze, heading } }, "ack");
  }

  /** It dies, and leaves its slime. */
  dissolveOoze(ooze: number): Promise<Ack> {
    return this.request({ case: "steerOoze", value: { ooze, dissolve: true } }, "ack");
  }

  setWind(x: number, z: number): Promise<Ack> {
    return this.request({ case: "setWind", value: { x, z } }, "ack");
  }

  inspect(position: Point): Promise<CellInfo> {
    return this.request({ case: "inspect", value: { position } }, "cell");
  }

  /** What would break if these cells were set. Nothing changes. Later requests may be answered first. */
  async whatIf(cells: CellToSet[]): Promise<Problem[]> {
    return (await this.forecast(cells)).problems;
  }

  /** As `whatIf`, with how much would come down. */
  async forecast(cells: CellToSet[]): Promise<Forecast> {
    const { problems, blocksDown } = await this.request({ case: "whatIf", value: { cells } }, "problems");
    return { problems, blocksDown };
  }

  async listFields(box: Region): Promise<Field[]> {
    return (await this.request({ case: "listFields", value: { box } }, "fields")).fields;
  }

  askFlow(box: Region): Promise<Flows> {
    return this.request({ case: "askFlow", value: { box } }, "flows");
  }

  askStatus(): Promise<Status> {
    return this.request({ case: "askStatus", value: {} }, "status");
  }

  async askAwake(box: Region): Promise<Awake_Phase[]> {
    return (await this.request({ case: "askAwake", value: { box } }, "awake")).phases;
  }

  /** The milliseconds that an edit would have waited. */
  async ping(): Promise<number> {
    const start = performance.now();
    await this.request({ case: "ping", value: {} }, "pong");
    return performance.now() - start;
  }

  async listClients(): Promise<Clients_Entry[]> {
    return (await this.request({ case: "admin", value: { action: Admin_Action.LIST_CLIENTS } }, "clients")).clients;
  }

  kick(client: bigint): Promise<Ack> {
    return this.#admin(Admin_Action.KICK, { client });
  }

  pause(): Promise<Ack> {
    return this.#admin(Admin_Action.PAUSE);
  }

  /** Runs some ticks, and pauses. */
  step(ticks = 1): Promise<Ack> {
    return this.#admin(Admin_Action.STEP, { ticks });
  }

  resume(): Promise<Ack> {
    return this.#admin(Admin_Action.RESUME);
  }

  save(): Promise<Ack> {
    return this.#admin(Admin_Action.SAVE);
  }

  startRecording(name: string): Promise<Ack> {
    return this.#admin(Admin_Action.START_RECORDING, { name });
  }

  stopRecording(): Promise<Ack> {
    return this.#admin(Admin_Action.STOP_RECORDING);
  }

  #admin(action: Admin_Action, details: { client?: bigint; ticks?: number; name?: string } = {}): Promise<Ack> {
    return this.request({ case: "admin", value: { action, ...details } }, "ack");
  }
}
