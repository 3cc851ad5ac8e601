import assert from "node:assert/strict";
import { test } from "node:test";

import { create } from "@bufbuild/protobuf";
import { protocol } from "@cairn/client";

import { Countdown } from "../src/countdown.js";

const breach = create(protocol.NoticeSchema, { tick: 500n, text: "The dam is breached", unlessEdited: true });
const at = (countdown: Countdown, tick: number, notice?: protocol.Notice, paused = false) =>
  countdown.at({ tick: BigInt(tick), paused, notice });

test("a notice counts down in the server's seconds, and says whether an edit calls it off", () => {
  const countdown = new Countdown(20);
  assert.equal(at(countdown, 199), undefined);
  assert.deepEqual(at(countdown, 200, breach), {
    when: "In 15 s",
    what: breach.text,
    advice: "Any edit calls it off.",
  });
  assert.equal(at(countdown, 499, breach)?.when, "In 1 s");
  assert.equal(at(countdown, 400, breach, true)?.when, "5 s after the pause");
  assert.equal(at(new Countdown(100), 200, breach)?.when, "In 3 s");
  assert.equal(at(countdown, 200, { ...breach, unlessEdited: false })?.advice, "");
});

test("a notice that goes early was called off, and one that goes when it is due was not", () => {
  const [early, due] = [new Countdown(20), new Countdown(20)];
  for (const countdown of [early, due]) at(countdown, 300, breach);
  assert.deepEqual(at(early, 301), { when: "Called off", what: breach.text, advice: "" });
  assert.deepEqual([at(early, 380)?.when, at(early, 381)], ["Called off", undefined]);
  assert.equal(at(due, 500), undefined);
});
