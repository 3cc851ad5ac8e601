import {
  type Axis,
  type Channels,
  type Client,
  contains,
  intersection,
  type Point,
  pointFrom,
  protocol,
  Refused,
  type Region,
} from "@cairn/client";

import { cameraInAddress } from "./address.js";
import { isOpen, type Looks, Shape } from "./mesh/looks.js";
import { type ScaleName, SCALES } from "./mesh/scales.js";
import { poll } from "./poll.js";
import { Board } from "./render/board.js";
import type { Cameras } from "./render/cameras.js";
import type { Stage } from "./render/stage.js";
import { liquidBy, placesForDust } from "./world/dust.js";
import { FULL_LEVEL, looksOf } from "./world/materials.js";
import { pick } from "./world/pick.js";
import { centreOf, chunksOf, nearestCellIn, regionAround, volumeOf } from "./world/region.js";
import type { Remesher } from "./world/remesher.js";
import { extentOf, groundAt, isFlat } from "./world/survey.js";

/** Hides what is beyond `at` along an axis: above it if `hides` is "high". */
export interface Cut {
  axis: Axis;
  at: number;
  hides: "low" | "high";
}

const SURVEY_REACH_IN_CHUNKS = { x: 4, y: 32, z: 4 };
const TALLEST_FIRST_VIEW = 160;

/** What part of the world is mirrored, and how it is shown. */
export class View {
  /** Absent until the first subscription. */
  region?: Region;
  readonly #board: Board;
  #looks?: Looks;
  #scale?: ScaleName;
  #cut?: Cut;
  #subscribed = "";
  #surveyed = "";
  #chunkLimit = 0;
  /** Puts the camera where the survey did. */
  #goHome?: () => void;

  constructor(
    private readonly client: Client,
    private readonly stage: Stage,
    private readonly cameras: Cameras,
    private readonly remesher: Remesher,
  ) {
    this.#board = new Board(stage);
    const describe = (welcome: protocol.Welcome): void => {
      const looks = looksOf(welcome);
      if (JSON.stringify(looks) !== JSON.stringify(this.#looks)) this.#looks = looks;
      this.#chunkLimit = welcome.limits?.chunksPerRegion ?? 0;
      this.#repaint();
    };
    client.on("connected", describe);
    client.on("amended", describe);
    client.on("unsubscribed", () => (this.#subscribed = ""));
    addEventListener("hashchange", () => this.#obeyAddress());
    poll(client, 200, () => this.#follow());
  }

  /** Whether the server has been asked for what is to be shown. */
  get current(): boolean {
    return this.#subscribed === JSON.stringify(this.#wanted());
  }

  get cut(): Cut | undefined {
    return this.#cut;
  }

  /** The part of the region that the cutaway leaves. */
  get visible(): Region | undefined {
    return this.region && intersection(this.region, this.#uncut());
  }

  /** What is in the middle of the canvas or, if that is the sky, the cell nearest to the camera's focus. */
  cellInTheMiddle(): Point | undefined {
    const [{ region, visible }, shapes] = [this, this.#looks?.shapes];
    if (!region || !shapes) return undefined;
    const { origin, direction } = this.stage.rayAt(innerWidth / 2, innerHeight / 2);
    const hit = visible && pick(origin, direction, visible, (cell) => !isOpen(shapes[this.client.cells.byte(cell, 0)]));
    return nearestCellIn(region, hit && contains(region, hit.cell) ? hit.cell : this.cameras.focus);
  }

  /** By those blocks of a region that are shown. */
  placesForDust(region: Region, most: number): Point[] {
    const [{ region: mirrored, visible }, shapes] = [this, this.#looks?.shapes];
    const shown = visible && intersection(region, visible);
    if (!mirrored || !shown || !shapes) return [];
    // What is not mirrored reads as air, which would have dust fall from under the world.
    const shapeAt = (cell: Point) => (contains(mirrored, cell) ? shapes[this.client.cells.byte(cell, 0)] : Shape.Solid);
    return placesForDust(shown, most, shapeAt);
  }

  /** The liquid that is in or beside a region: its colour, and how high it stands. */
  liquidBy(region: Region): { colour: number; surface: number } | undefined {
    const [{ cells }, looks] = [this.client, this.#looks];
    const cell = looks && liquidBy(region, (each) => looks.shapes[cells.byte(each, 0)]);
    return cell && { colour: looks.colours[cells.byte(cell, 0)], surface: cell.y + cells.byte(cell, 1) / FULL_LEVEL };
  }

  /** Puts the camera where a reload would. */
  goHome(): void {
    if (!this.#obeyAddress()) {
      if (this.#goHome) this.#goHome();
      else this.#surveyed = "";
    }
    this.cameras.recentre();
  }

  setScale(scale: ScaleName | undefined): void {
    if (this.client.connected) this.#chunkLimit = this.client.welcome.limits?.chunksPerRegion ?? 0;
    this.#scale = scale;
    this.#repaint();
  }

  setCut(cut: Cut | undefined): void {
    this.#cut = cut;
    this.#repaint();
  }

  #uncut(): Region {
    const region = this.client.bounds;
    if (this.#cut) region[this.#cut.hides][this.#cut.axis] = this.#cut.at;
    return region;
  }

  #repaint(): void {
    if (this.#looks) this.remesher.setAppearance({ looks: this.#looks, scale: this.#scale, visible: this.#uncut() });
  }

  #around(focus: Point, reach?: Point): Region {
    return regionAround(focus, this.client.bounds, this.#chunkLimit, reach);
  }

  #wanted() {
    const channels = { flow: true, avatars: true, ...(this.#scale && { [SCALES[this.#scale].channel]: true }) };
    return { region: this.#around(this.cameras.focus), channels };
  }

  async #follow(): Promise<void> {
    const world = JSON.stringify(this.client.bounds);
    if (world !== this.#surveyed) {
      this.#subscribed = "";
      this.#goHome = undefined;
      if (!this.#obeyAddress()) await this.#survey();
      this.#surveyed = world;
    }
    if (this.current) return;
    const wanted = this.#wanted();
    await this.#subscribe(wanted.region, wanted.channels);
    this.#subscribed = JSON.stringify(wanted);
    this.#adopt(wanted.region);
  }

  /** A server may find a region too large within the limit that it gave, so the next try is for half as much. */
  async #subscribe(region: Region, channels?: Channels): Promise<void> {
    try {
      await this.client.subscribe(region, channels);
    } catch (error) {
      const isTooLarge = error instanceof Refused && error.reason === protocol.Refusal_Reason.TOO_LARGE;
      if (isTooLarge) this.#chunkLimit = Math.ceil(volumeOf(chunksOf(region)) / 2);
      throw error;
    }
  }

  #adopt(region: Region): void {
    this.region = region;
    this.stage.setRegion(region, this.client.bounds);
    this.#board.layUnder(region, this.client.bounds);
  }

  #obeyAddress(): boolean {
    const camera = cameraInAddress();
    if (camera) this.cameras.look(camera.from, camera.at);
    return camera !== undefined;
  }

  /** A huge world may be mostly empty, so this looks for something to show in the likeliest places. */
  async #survey(): Promise<void> {
    const { bounds } = this.client;
    for (const place of [centreOf(bounds), pointFrom(() => 0), bounds.low]) {
      const column = this.#around(place, SURVEY_REACH_IN_CHUNKS);
      this.#makeHome(() => this.cameras.frame(column));
      this.#adopt(column);
      await this.#subscribe(column);
      await this.client.synced();
      const found = extentOf(this.client.cells, bounds);
      if (!found) continue;
      // An automaton will spread over all of its board, which is in view already.
      if (!isFlat(bounds)) this.#behold(found);
      return;
    }
  }

  #behold(found: Region): void {
    const { bounds, cells } = this.client;
    const middle = centreOf(found);
    const mirrored = this.#around(middle);
    const fits = [bounds.low, bounds.high].every((corner) => contains(mirrored, { ...corner, y: middle.y }));
    const ground = fits ? undefined : groundAt(middle, cells, found);
    const low = { ...found.low, y: Math.max(found.low.y, found.high.y - TALLEST_FIRST_VIEW) };
    this.#makeHome(() => (ground ? this.cameras.hoverOver(ground) : this.cameras.frame({ ...found, low })));
  }

  /** As a function, since what fits depends on the shape that the window has by then. */
  #makeHome(go: () => void): void {
    this.#goHome = go;
    go();
  }
}
