import assert from "node:assert/strict";
import { test } from "node:test";

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  Bodies,
  contains,
  keyOf,
  PARTICLE_LEVEL,
  type Point,
  protocol,
  type Region,
  STAND_IN_LEVEL,
  STILL,
} from "@cairn/client";
import fc from "fast-check";

import { poseAt, rowOfBlocks } from "../../client/test/encoding.js";
import type { Plan } from "../src/tools/plan.js";
import { planFor } from "../src/tools/plans.js";
import type { Site } from "../src/tools/site.js";
import { targetOf } from "../src/tools/target.js";
import type { ToolName } from "../src/tools/tool.js";

const { GAS, LIQUID, POWDER, SOLID } = protocol.Material_Kind;
const { OPERATOR, PLAYER, VIEWER } = protocol.Role;

const MATERIALS = {
  air: { kind: GAS },
  bedrock: { kind: SOLID, anchor: true, restricted: true },
  stone: { kind: SOLID },
  wood: { kind: SOLID, flammability: 0.7 },
  core: { kind: SOLID, restricted: true },
  idol: { kind: SOLID, restricted: true, flammability: 1 },
  ooze: { kind: SOLID, ooze: true },
  sand: { kind: POWDER },
  water: { kind: LIQUID },
  oil: { kind: LIQUID, flammability: 1 },
  methane: { kind: GAS, flammability: 1 },
};
type Name = keyof typeof MATERIALS;
type Block = [y: number, name: Name, level?: number, burn?: number];

const NAMES = Object.keys(MATERIALS) as Name[];
const at = (x: number, y: number, z: number) => ({ x, y, z });
const bounds = { low: at(0, 0, 0), high: at(15, 7, 15) };
const upTo = (y: number) => ({ ...bounds, high: { ...bounds.high, y } });

interface Setting extends Partial<Omit<Site, "welcome">> {
  welcome?: MessageInitShape<typeof protocol.WelcomeSchema>;
}

/** A player's view of a floor of bedrock, with a pile of cells at x 8, z 8. */
function siteWith(pile: Block[], setting: Setting = {}): Site {
  const materials = NAMES.map((name, id) => create(protocol.MaterialSchema, { id, name, ...MATERIALS[name] }));
  const welcome = create(protocol.WelcomeSchema, setting.welcome);
  const read = (cell: Point) => {
    const floor: Block = [0, cell.y === 0 && contains(bounds, cell) ? "bedrock" : "air"];
    const [, name, level = 0, burn = 0] = pile.find(([y]) => keyOf(cell) === keyOf(at(8, y, 8))) ?? floor;
    return { material: materials[NAMES.indexOf(name)], level, burn };
  };
  Object.assign(welcome, { materials, role: welcome.role || PLAYER });
  return { bounds, visible: bounds, loading: false, oozes: [], bodies: [], at: read, ...setting, welcome };
}

/** Clicks the pile from above. */
function click(name: ToolName, site: Site, size = 1, material: Name = "wood", direction = at(0, -1, 0)): Plan {
  const hit = targetOf(name, { origin: at(8.5, 20, 8.5), direction }, site);
  return planFor({ name, size, material: NAMES.indexOf(material) }, hit, site);
}

const whyNot = (plan: Plan) => plan.obstacle?.why ?? "it would be sent";
const remarkOf = (plan: Plan) => (plan.edit ? plan.remark : "it would not be sent");
const cellsOf = ({ edit }: Plan) => (edit?.kind === "set" ? edit.cells.map(({ position }) => keyOf(position)) : []);
const EDITING_TOOLS = ["place", "dig", "pour", "ignite", "explode", "ooze"] as const;

test("a player is told that bedrock cannot be dug, and an operator digs it", () => {
  assert.equal(whyNot(click("dig", siteWith([]), 3)), "Only operators may dig bedrock.");
  assert.deepEqual(cellsOf(click("dig", siteWith([], { welcome: { role: OPERATOR } }))), ["8,0,8"]);
  const partly = click("dig", siteWith([[1, "stone"]]), 3);
  assert.deepEqual([cellsOf(partly), remarkOf(partly)], [["8,1,8"], "The bedrock stays: only operators may dig it."]);
});

test("a film of liquid does not hide the ground from a tool that breaks it, but a pool does", () => {
  const wet = (level: number) =>
    siteWith([
      [1, "stone"],
      [2, "water", level],
    ]);
  assert.deepEqual(cellsOf(click("dig", wet(127))), ["8,1,8"]);
  assert.equal(click("explode", wet(3)).edit?.region.low.y, 0);
  assert.deepEqual(cellsOf(click("dig", wet(128))), ["8,2,8"]);
  assert.deepEqual(
    cellsOf(
      click(
        "dig",
        siteWith([
          [1, "water", 255],
          [2, "water", 3],
        ]),
      ),
    ),
    ["8,2,8"],
  );
  assert.equal(targetOf("look", { origin: at(8.5, 20, 8.5), direction: at(0, -1, 0) }, wet(3))?.cell.y, 2);
});

test("lighting says what does not burn, what is alight, and what is wet", () => {
  assert.equal(whyNot(click("ignite", siteWith([[1, "stone"]]), 3)), "Stone does not burn.");
  assert.equal(whyNot(click("ignite", siteWith([[1, "wood", 0, 5]]))), "That is alight already.");
  assert.match(
    remarkOf(
      click(
        "ignite",
        siteWith([
          [1, "wood"],
          [2, "water", 20],
        ]),
      ),
    ) ?? "",
    /wet/,
  );
  assert.equal(
    remarkOf(
      click(
        "ignite",
        siteWith([
          [1, "wood"],
          [2, "water", 7],
        ]),
      ),
    ),
    undefined,
  );
  assert.equal(
    whyNot(
      click(
        "ignite",
        siteWith([
          [1, "idol"],
          [2, "wood"],
        ]),
        2,
      ),
    ),
    "Only operators may light idol.",
  );
});

test("a film of oil and a cloud of gas can be lit", () => {
  assert.equal(click("ignite", siteWith([[1, "oil", 3]])).edit?.region.low.y, 1);
  assert.equal(click("ignite", siteWith([[5, "methane", 99]])).edit?.region.low.y, 5);
});

test("a blast needs something that it can break or throw, and nothing restricted near it", () => {
  assert.match(whyNot(click("explode", siteWith([]), 4)), /cannot break bedrock/);
  assert.match(
    whyNot(
      click(
        "explode",
        siteWith([
          [1, "stone"],
          [4, "bedrock"],
        ]),
        2,
      ),
    ),
    /cannot break bedrock/,
  );
  assert.equal(
    click(
      "explode",
      siteWith([
        [1, "sand"],
        [4, "bedrock"],
      ]),
      3,
    ).edit?.kind,
    "explode",
  );
  const guarded = click(
    "explode",
    siteWith([
      [1, "core"],
      [3, "stone"],
    ]),
    2,
  );
  assert.deepEqual(
    [whyNot(guarded), guarded.obstacle?.place?.low],
    ["Only operators may blast near core.", at(8, 1, 8)],
  );
});

test("a protected region stops each of a player's tools, and none of an operator's", () => {
  const region: Region = { low: at(8, 1, 8), high: at(9, 2, 9) };
  for (const tool of EDITING_TOOLS) {
    const planOf = (role: protocol.Role) =>
      click(tool, siteWith([[1, "wood"]], { welcome: { role, protectedRegions: [region] } }));
    assert.match(whyNot(planOf(PLAYER)), /protected region/);
    assert.deepEqual(planOf(PLAYER).obstacle?.place, region);
    assert.ok(planOf(OPERATOR).edit);
  }
});

test("each tool says that the role, the sky, the loading or the range is why it does nothing", () => {
  for (const tool of EDITING_TOOLS) {
    assert.match(whyNot(click(tool, siteWith([[1, "wood"]], { welcome: { role: VIEWER } }))), /viewer's token/);
    assert.match(whyNot(click(tool, siteWith([]), 1, "wood", at(0, 1, 0))), /nothing here/);
    assert.match(whyNot(click(tool, siteWith([[0, "air"]], { loading: true }))), /still loading/);
    assert.match(whyNot(click(tool, siteWith([], { visible: { ...bounds, low: at(0, 4, 0) } }))), /out of range/);
  }
  assert.match(whyNot(click("look", siteWith([]))), /Look changes nothing/);
  for (const tool of ["dig", "ignite", "explode"] as const) {
    assert.match(whyNot(click(tool, siteWith([[0, "air"]]))), /nothing here to/);
  }
});

test("adding needs room in the world, and a material that is allowed", () => {
  const buried: Block[] = [
    [1, "stone"],
    [2, "stone"],
  ];
  for (const tool of ["place", "pour", "ooze"] as const) {
    assert.match(whyNot(click(tool, siteWith([[7, "stone"]]))), /outside the world/);
    assert.match(whyNot(click(tool, siteWith(buried, { visible: upTo(1) }))), /no room: the cutaway/);
  }
  assert.match(remarkOf(click("place", siteWith(buried, { visible: upTo(2) }))) ?? "", /cut away/);
  assert.match(whyNot(click("place", siteWith([[1, "water", 255]]), 1, "water")), /full of water/);
  assert.equal(whyNot(click("place", siteWith([]), 1, "core")), "Only operators may place core.");
  assert.deepEqual(cellsOf(click("place", siteWith([[0, "air"]]))), ["8,0,8"]);
});

test("an edit over the server's limit is not sent", () => {
  const site = siteWith([[1, "stone"]], { welcome: { limits: { cellsPerEdit: 26 } } });
  for (const [tool, size] of [
    ["explode", 1],
    ["place", 3],
    ["ooze", 3],
  ] as const) {
    assert.equal(whyNot(click(tool, site, size)), "That is 27 cells, and the server takes 26 in one edit.");
  }
});

test("an ooze is taken over unless it is driven already, or its head is out of range", () => {
  const body: Block[] = [[1, "ooze", PARTICLE_LEVEL]];
  const oozes = [{ id: 5, material: NAMES.indexOf("ooze"), head: at(9, 1, 8), heading: STILL, particles: 2 }];
  assert.equal(click("ooze", siteWith(body, { oozes })).edit?.kind, "takeOver");
  assert.match(whyNot(click("ooze", siteWith(body, { oozes, drivenOoze: 5 }))), /already/);
  assert.match(whyNot(click("ooze", siteWith(body))), /out of range/);
});

test("whatever is clicked, cells are set only if that changes each, and the server would allow it", () => {
  const names = fc.constantFrom(...NAMES);
  const piles = fc.array(fc.tuple(fc.nat(7), names, fc.constantFrom(3, 255)), { maxLength: 8 });
  const tools = fc.constantFrom<ToolName>("place", "pour", "dig");
  const property = fc.property(piles, tools, fc.integer({ min: 1, max: 4 }), names, (pile, tool, size, material) => {
    const site = siteWith(pile);
    const { edit, obstacle } = click(tool, site, size, material);
    if (edit?.kind !== "set") return /^[A-Z].*\.$/.test(obstacle?.why ?? "");
    const isSound = ({ position, material: id }: (typeof edit.cells)[number]) => {
      const before = site.at(position);
      const isAllowed = !before.material.restricted && !site.welcome.materials[id].restricted;
      return contains(bounds, position) && isAllowed && (before.material.id !== id || before.level === 3);
    };
    return edit.cells.length > 0 && edit.cells.every(isSound);
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
});

test("Loosen cuts blocks, but not anchors, what is loose already, or what is restricted", () => {
  assert.equal(click("loosen", siteWith([[1, "stone"]]), 3).edit?.kind, "loosen");
  assert.equal(whyNot(click("loosen", siteWith([]))), "Nothing can move bedrock.");
  assert.equal(whyNot(click("loosen", siteWith([[1, "wood", STAND_IN_LEVEL]]))), "That is loose already.");
  assert.equal(whyNot(click("loosen", siteWith([[1, "core"]]))), "Only operators may loosen core.");
});

test("a throw starts in the world on the camera's side, and its arc ends on the target", () => {
  const site = siteWith([], { welcome: { gravity: 10 } });
  const hit = targetOf("throw", { origin: at(-31.5, 31, 8.5), direction: at(0.8, -0.6, 0) }, site);
  const { edit } = planFor({ name: "throw", size: 2, material: NAMES.indexOf("stone") }, hit, site);
  assert.ok(edit?.kind === "launch" && contains(bounds, edit.region.low) && contains(bounds, edit.region.high));
  const [{ low }, { velocity }] = [edit.region, edit];
  const seconds = (8.5 - (low.x + 1)) / velocity.x;
  assert.ok(low.x < 3 && Math.abs(low.y + 1 + velocity.y * seconds - 5 * seconds ** 2 - 1) < 1e-9);
  assert.match(whyNot(click("throw", site, 8)), /no room to throw/);
  assert.equal(whyNot(click("throw", site, 1, "core")), "Only operators may throw core.");
});

test("Push finds a body where it truly is, through liquid and stand-ins but not blocks", () => {
  const bodies = new Bodies();
  bodies.receive(rowOfBlocks(9, 4, NAMES.indexOf("wood"))[0]);
  bodies.follow({ bodies: [poseAt(9, [8.5, 3.25, 8.5], { qz: 32767 })], bodiesGone: [] });
  const under = (...pile: Block[]) => click("push", siteWith(pile, { bodies }), 3);
  const { edit } = under([7, "water", 255], [6, "wood", STAND_IN_LEVEL]);
  assert.ok(edit?.kind === "push" && Math.abs(edit.at.y - 5.25) < 1e-9);
  assert.deepEqual([edit.body, edit.impulse], [9, at(0, -12, 0)]);
  assert.match(whyNot(under([6, "stone"])), /^Only a piece/);
});

test("an action is aimed at the first block, liquid or body, whatever the reach and the role", () => {
  const aim = (pile: Block[], setting: Setting = {}, direction = at(0, -1, 0)): Point | string => {
    const site = siteWith(pile, { welcome: { role: VIEWER, limits: { reach: 2 } }, eyes: at(0, 2, 0), ...setting });
    const hit = targetOf("aim", { origin: at(8.5, 20, 8.5), direction }, site);
    const plan = planFor({ name: "aim", size: 1, material: 0, action: "fire" }, hit, site);
    return plan.action === "fire" ? plan.cell : whyNot(plan);
  };
  assert.deepEqual(
    aim([
      [5, "methane", 255],
      [2, "core"],
    ]),
    at(8, 2, 8),
  );
  assert.deepEqual(aim([[1, "water", 20]]), at(8, 1, 8));
  const bodies = new Bodies();
  bodies.receive(rowOfBlocks(9, 4, NAMES.indexOf("wood"))[0]);
  bodies.follow({ bodies: [poseAt(9, [8.5, 3.25, 8.5], { qz: 32767 })], bodiesGone: [] });
  assert.deepEqual(aim([[1, "stone"]], { bodies }), at(8, 5, 8));
  assert.equal(aim([], {}, at(0, 1, 0)), "There is nothing here. Aim at the world.");
  assert.equal(aim([], { visible: { ...bounds, low: at(0, 3, 0) } }), "That is out of range. Move closer.");
});

test("where there is a reach, only a walker who is near may edit", () => {
  const welcome = { limits: { reach: 5 } };
  const why = (eyes?: Point): string | undefined =>
    click("dig", siteWith([[1, "stone"]], { welcome, eyes })).obstacle?.why;
  assert.match(why() ?? "", /Choose Walk/);
  assert.match(why(at(2, 2.6, 8.5)) ?? "", /out of reach/);
  assert.equal(why(at(5, 2.6, 8.5)), undefined);
});

test("a swimmer's tools reach through the liquid", () => {
  const pile: Block[] = [
    [1, "stone"],
    [2, "water", 255],
    [3, "water", 255],
  ];
  const eyes = at(8.5, 3.5, 8.5);
  const target = targetOf("dig", { origin: eyes, direction: at(0, -1, 0) }, siteWith(pile, { eyes }));
  assert.deepEqual(target?.cell, at(8, 1, 8));
});
