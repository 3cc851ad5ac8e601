import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";

import { create } from "@bufbuild/protobuf";
import { type ClientEvents, Disconnected, type Forecast, Mirror, protocol, Refused } from "@cairn/client";

import { Emitter } from "../../client/src/emitter.js";
import { paddedIndex } from "../src/mesh/grid.js";
import { Shape } from "../src/mesh/looks.js";
import { describeFailure } from "../src/refusals.js";
import type { Edit } from "../src/tools/edit.js";
import { Judge } from "../src/tools/judge.js";
import { WaitingEdits } from "../src/tools/waiting.js";
import { describeForecast } from "../src/ui/figures.js";
import { gather, overwrite } from "../src/world/gather.js";

const { BUSY, TOO_COSTLY, TOO_LARGE, PROTECTED } = protocol.Refusal_Reason;
const cell = { x: 1, y: 2, z: 3 };
const region = { low: cell, high: cell };
const setting = (material: number): Edit => ({ kind: "set", region, cells: [{ position: cell, material }] });
const STANDS: Forecast = { problems: [], blocksDown: 0n };

/** The edits of a page, whose ticks and replies the test gives. */
class Page extends Emitter<ClientEvents> {
  readonly waiting: WaitingEdits = new WaitingEdits(this);

  tick(tick: number, paused: boolean): void {
    this.emit("tick", create(protocol.TickSchema, { tick: BigInt(tick), paused }));
  }

  disconnect(): void {
    this.emit("disconnected", new Disconnected("cut"), true);
  }

  /** Returns the way to answer it: with the tick of its Ack, or a refusal. */
  send(edit: Edit): (answer: number | Refused) => Promise<unknown> {
    let settle: (answer: number | Refused) => void;
    const reply = new Promise<protocol.Ack>((resolve, reject) => {
      settle = (answer) =>
        answer instanceof Refused ? reject(answer) : resolve(create(protocol.AckSchema, { tick: BigInt(answer) }));
    });
    const tracked = this.waiting.track(edit, reply);
    return (answer) => {
      settle(answer);
      return tracked;
    };
  }
}

test("an edit in a pause is shown until the tick that has it, or until it is refused", async () => {
  const page = new Page();
  let changes = 0;
  page.waiting.onCellsChanged(() => changes++);
  page.tick(7, true);
  const [answerFirst, answerSecond] = [page.send(setting(4)), page.send(setting(0))];
  assert.deepEqual([page.waiting.materialAt(cell), page.waiting.shown.length], [0, 2]);
  await assert.rejects(answerSecond(new Refused(PROTECTED, "no")), { reason: PROTECTED });
  assert.equal(page.waiting.materialAt(cell), 4);
  await answerFirst(8);
  page.tick(7, true);
  assert.equal(page.waiting.materialAt(cell), 4);
  page.tick(8, true);
  assert.deepEqual([page.waiting.materialAt(cell), page.waiting.shown, changes], [undefined, [], 4]);
});

test("in a running world an edit is shown only if it is late, or a pause catches it", () => {
  const page = new Page();
  page.send(setting(4));
  const shown = [1, 2, 3, 4].map((tick) => {
    page.tick(tick, false);
    return page.waiting.shown.length;
  });
  assert.deepEqual(shown, [0, 0, 0, 1]);
  page.send(setting(5));
  page.tick(4, true);
  assert.equal(page.waiting.materialAt(cell), 5);
  page.disconnect();
  assert.deepEqual(page.waiting.shown, []);
});

test("waiting cells are meshed in their chunk and in its neighbour's border, unless they are cut away", () => {
  const looks = { shapes: [Shape.Empty, Shape.Liquid], colours: [], glows: [], palette: [], oozes: [] };
  const seenFrom = (x: number, top: number) => {
    const [chunk, visible] = [
      { x, y: 0, z: 0 },
      { low: { x: 0, y: 0, z: 0 }, high: { x: 99, y: top, z: 9 } },
    ];
    const planes = gather(chunk, visible, new Mirror(protocol.Channel.CELLS));
    overwrite(planes, chunk, { visible, looks }, [{ position: { x: 31, y: 2, z: 3 }, material: 1 }]);
    return [planes.material.indexOf(1), planes.level.indexOf(255)];
  };
  assert.deepEqual(seenFrom(0, 2), [paddedIndex(31, 2, 3), paddedIndex(31, 2, 3)]);
  assert.equal(seenFrom(1, 2)[0], paddedIndex(-1, 2, 3));
  assert.deepEqual([seenFrom(2, 2)[0], seenFrom(0, 1)[0]], [-1, -1]);
});

test("a verdict is asked for again when the waiting edits change, and says which it counts", async () => {
  const page = new Page();
  const judge = new Judge({ forecast: () => Promise.resolve(STANDS) }, page.waiting);
  const basisAfter = async (edit: Edit) => {
    page.send(edit);
    assert.equal(judge.verdictOn("aim"), undefined);
    await judge.consider("aim", []);
    return judge.verdictOn("aim")?.basis;
  };
  page.tick(1, true);
  await judge.consider("aim", []);
  assert.deepEqual(judge.verdictOn("aim"), { text: "Everything would stand", basis: undefined, problems: [] });
  assert.equal(judge.verdictOn("elsewhere"), undefined);
  assert.equal(await basisAfter(setting(4)), "Counting your 1 waiting edit");
  assert.equal(await basisAfter(setting(0)), "Counting your 2 waiting edits");
  assert.match((await basisAfter({ kind: "ignite", region })) ?? "", /^Counting 2 of your 3 waiting edits/);
});

test("an answer that an edit has overtaken is not shown", async () => {
  const page = new Page();
  const judge = new Judge({ forecast: () => Promise.resolve(STANDS) }, page.waiting);
  const asked = judge.consider("aim", []);
  page.send(setting(4));
  await asked;
  assert.equal(judge.verdictOn("aim"), undefined);
});

/** A judge with no patience, whose questions the test answers. */
function slowlyAnswered() {
  const asked: { resolve(forecast: Forecast): void; reject(error: Error): void }[] = [];
  const forecast = () => new Promise<Forecast>((resolve, reject) => asked.push({ resolve, reject }));
  return { judge: new Judge({ forecast }, new Page().waiting, 0), asked };
}

test("a slow answer is awaited openly, and asked for once", async () => {
  const { judge, asked } = slowlyAnswered();
  await judge.consider("aim", []);
  await judge.consider("aim", []);
  assert.deepEqual([judge.verdictOn("aim"), asked.length], [{ text: "Working out the verdict…" }, 1]);
  assert.equal(judge.verdictOn("elsewhere"), undefined);
  asked[0].resolve(STANDS);
  await turn();
  assert.equal(judge.verdictOn("aim")?.text, "Everything would stand");
});

test("a slow answer neither holds up the next question, nor replaces its verdict", async () => {
  const { judge, asked } = slowlyAnswered();
  await judge.consider("castle", []);
  await judge.consider("hut", []);
  asked[1].resolve(STANDS);
  await turn();
  asked[0].resolve({ problems: [create(protocol.ProblemSchema)], blocksDown: 9n });
  await turn();
  assert.deepEqual([judge.verdictOn("hut")?.problems, judge.verdictOn("castle")], [[], undefined]);
});

test("two slow answers are the most awaited, and a late failure makes room", async () => {
  for (const failure of [new Refused(BUSY, ""), new Disconnected("cut")]) {
    const { judge, asked } = slowlyAnswered();
    for (const aim of ["first", "second", "third"]) await judge.consider(aim, []);
    assert.deepEqual([judge.verdictOn("third"), asked.length], [{ text: "Working out the verdict…" }, 2]);
    asked[0].reject(failure);
    await turn();
    await judge.consider("third", []);
    assert.equal(asked.length, 3);
  }
});

test("a refused what-if gives no verdict, and says whether one may come", async () => {
  for (const [reason, text] of [
    [TOO_COSTLY, "No verdict yet: the server is busy"],
    [BUSY, "No verdict yet: the server is busy"],
    [TOO_LARGE, "No verdict: too far apart"],
  ] as const) {
    const judge = new Judge(
      { forecast: () => Promise.reject(new Refused(reason, "too far apart")) },
      new Page().waiting,
    );
    await assert.rejects(judge.consider("aim", []), { reason });
    assert.deepEqual(judge.verdictOn("aim"), { text });
  }
});

test("a verdict leads with how much would come down", () => {
  const { JOINT, FLOATING } = protocol.Problem_Kind;
  const problem = (kind: protocol.Problem_Kind, blocks: bigint) => create(protocol.ProblemSchema, { kind, blocks });
  const said = (blocksDown: bigint, ...problems: protocol.Problem[]) => describeForecast({ problems, blocksDown });
  assert.equal(said(2400n, problem(JOINT, 1n)), "2,400 blocks would come down: 1 would break off first");
  assert.equal(said(2n, problem(FLOATING, 2n)), "2 blocks would fall");
  assert.equal(said(0n, problem(JOINT, 1n)), "1 block would break off");
  assert.match(said(9n, problem(JOINT, 1n), problem(FLOATING, 2n)), /^9 blocks .* trouble in 1 other place$/);
});

test("a verdict names the stress, if there is one that it knows", () => {
  const { JOINT, SLIDING } = protocol.Problem_Kind;
  const { TORSION, UNSPECIFIED } = protocol.Problem_Stress;
  const said = (blocksDown: bigint, kind: protocol.Problem_Kind, stress: protocol.Problem_Stress) =>
    describeForecast({ problems: [create(protocol.ProblemSchema, { kind, stress, blocks: 2n })], blocksDown });
  assert.equal(said(2n, JOINT, TORSION), "2 blocks would break off (torsion)");
  assert.equal(said(9n, JOINT, TORSION), "9 blocks would come down: 2 would break off first (torsion)");
  assert.equal(said(2n, SLIDING, UNSPECIFIED), "2 blocks would slide");
  assert.equal(said(2n, Number("99"), Number("99")), "2 blocks would fail");
});

test("a failed request is put in words, with what to do about it", () => {
  assert.match(describeFailure(new Refused(TOO_COSTLY, "cost 9")), /^Refused: .*Try again in a moment\.$/);
  assert.equal(describeFailure(new Refused(TOO_LARGE, "9 oozes"), "Dissolve one."), "Refused: 9 oozes. Dissolve one.");
  assert.equal(describeFailure(new Refused(PROTECTED, "not there"), "Dissolve one."), "Refused: not there.");
  assert.match(describeFailure(new Disconnected("cut")), /may not have heard that: cut/);
});
