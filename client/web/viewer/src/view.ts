import { type Axis, type Client, contains, intersection, type Point, pointFrom, type Region } from "@cairn/client";

import { cameraInAddress } from "./address.js";
import { type Looks, type Shape } from "./mesh/looks.js";
import { type ScaleName, SCALES } from "./mesh/scales.js";
import { poll } from "./poll.js";
import { Board } from "./render/board.js";
import type { Cameras } from "./render/cameras.js";
import type { Stage } from "./render/stage.js";
import { looksOf } from "./world/materials.js";
import { centreOf, regionAround } from "./world/region.js";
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

  constructor(
    private readonly client: Client,
    private readonly stage: Stage,
    private readonly cameras: Cameras,
    private readonly remesher: Remesher,
  ) {
    this.#board = new Board(stage);
    client.on("connected", (welcome) => {
      const looks = looksOf(welcome);
      if (JSON.stringify(looks) !== JSON.stringify(this.#looks)) this.#looks = looks;
      this.#repaint();
    });
    client.on("unsubscribed", () => (this.#subscribed = ""));
    addEventListener("hashchange", () => this.#obeyAddress());
    poll(client, 200, () => this.#follow());
  }

  /** Whether the server has been asked for what is to be shown. */
  get current(): boolean {
    return this.#subscribed === JSON.stringify(this.#wanted());
  }

  /** The part of the region that the cutaway leaves. */
  get visible(): Region | undefined {
    return this.region && intersection(this.region, this.#uncut());
  }

  shapeAt(cell: Point): Shape | undefined {
    return this.#looks?.shapes[this.client.cells.byte(cell, 0)];
  }

  setScale(scale: ScaleName | undefined): void {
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
    return regionAround(focus, this.client.bounds, this.client.welcome.limits?.chunksPerRegion ?? 0, reach);
  }

  #wanted() {
    const channels = this.#scale ? { [SCALES[this.#scale].channel]: true } : {};
    return { region: this.#around(this.cameras.focus), channels };
  }

  async #follow(): Promise<void> {
    const world = JSON.stringify(this.client.bounds);
    if (world !== this.#surveyed) {
      this.#subscribed = "";
      if (!this.#obeyAddress()) await this.#survey();
      this.#surveyed = world;
    }
    if (this.current) return;
    const wanted = this.#wanted();
    await this.client.subscribe(wanted.region, wanted.channels);
    this.#subscribed = JSON.stringify(wanted);
    this.#adopt(wanted.region);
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
      this.cameras.frame(column);
      this.#adopt(column);
      await this.client.subscribe(column);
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
    if (ground) this.cameras.hoverOver(ground);
    else
      this.cameras.frame({
        ...found,
        low: { ...found.low, y: Math.max(found.low.y, found.high.y - TALLEST_FIRST_VIEW) },
      });
  }
}
