import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Client, protocol, Refused } from "@cairn/client";

import { ScriptedServer } from "../../client/test/scripted_server.js";
import { actionsOf } from "../src/game/actions.js";
import { wireIntroduction } from "../src/game/introduction.js";
import { offersMaterial, offersTool } from "../src/game/toolbox.js";
import { describeFailure } from "../src/refusals.js";

const hudOf = (hud: MessageInitShape<typeof protocol.HudSchema>) => create(protocol.HudSchema, hud);

test("actions get keys in order, and keep their ids when their labels change", () => {
  const actions = [{ name: "fire", label: "Fire (3)", aimed: true }, { name: "fire" }, { name: "fire" }];
  const shown = actionsOf(hudOf({ actions }));
  assert.deepEqual(
    shown.map(({ key, label }) => `${key} ${label}`),
    ["F Fire (3)", "T fire"],
  );
  assert.equal(actionsOf(hudOf({ actions: [{ ...actions[0], label: "Fire (2)" }] }))[0].id, shown[0].id);
  const many = actionsOf(hudOf({ actions: Array.from({ length: 9 }, (_, at) => ({ name: String(at) })) }));
  assert.equal(many.map(({ key }) => key).join(""), "FTBHNJKL");
  assert.deepEqual(actionsOf(undefined), []);
});

test("a toolbox always leaves Look, and all materials if it lists none", () => {
  const offer = ({ toolbox }: protocol.Hud) =>
    [
      (["look", "place", "dig"] as const).filter((tool) => offersTool(toolbox, tool)),
      [1, 2].filter((material) => offersMaterial(toolbox, material)),
    ].join(" ");
  assert.equal(offer(hudOf({})), "look,place,dig 1,2");
  assert.equal(offer(hudOf({ toolbox: {} })), "look 1,2");
  assert.equal(offer(hudOf({ toolbox: { tools: ["dig", "wand"], materials: [2] } })), "look,dig 2");
});

test("the game's own refusal is shown as it is", () => {
  const { AGAINST_RULES, SCRIPT_FAILED } = protocol.Refusal_Reason;
  assert.equal(describeFailure(new Refused(AGAINST_RULES, "Build on your own side!")), "Build on your own side!");
  assert.equal(describeFailure(new Refused(SCRIPT_FAILED, "the script failed")), "Refused: the script failed.");
});

test("only a nameless guest of a game is asked for a name, and only once", async () => {
  /** Over two connections: how often it was asked, and its name at the end. */
  const visit = async (welcome: MessageInitShape<typeof protocol.WelcomeSchema>, answer?: string, name?: string) => {
    const server = new ScriptedServer();
    const client = new Client(server.dial);
    const link = { name, rename: (given: string) => Promise.resolve(void (link.name = given)) };
    let asked = 0;
    wireIntroduction(client, link, () => {
      asked++;
      return Promise.resolve(answer);
    });
    for (let times = 0; times < 2; times++) {
      await Promise.all([client.connect(), server.answer({ case: "welcome", value: welcome })]);
      await turn();
    }
    client.close();
    return [asked, link.name];
  };
  assert.deepEqual(await visit({ scripted: true }, "Ada"), [1, "Ada"]);
  assert.deepEqual(await visit({ scripted: true }), [1, ""]);
  assert.deepEqual(await visit({ scripted: true }, "Ada", "Bo"), [0, "Bo"]);
  for (const welcome of [
    {},
    { scripted: true, player: { subject: "7" } },
    { scripted: true, role: protocol.Role.VIEWER },
  ]) {
    assert.deepEqual(await visit(welcome, "Ada"), [0, undefined]);
  }
});
