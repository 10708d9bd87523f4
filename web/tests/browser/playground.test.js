import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, Scene, World } from "surefoot";
import { inRepository, native } from "../support.js";
import { newPage, serve } from "./fixture.js";

const site = await serve(process.env.SUREFOOT_SITE);
const FIELD = "v 90 5 90\nv 90 5 110\nv 110 5 110\nv 110 5 90\nf 1 2 3 4\n";

/** Opens the playground with frames that come only when asked for, so that no test hangs on the machine's speed. */
async function start(t, options) {
  const page = await newPage(t, options);
  await page.addInitScript(() => {
    let now = 0;
    window.requestAnimationFrame = (callback) => (window.frame = (milliseconds) => callback((now += milliseconds)));
    performance.now = () => now;
  });
  await page.goto(site);
  await page.waitForFunction(() => document.getElementById("curtain").hidden, null, { polling: 50 });
  const read = (id) => page.locator(`#${id}`).textContent();
  const game = {
    page,
    read,
    position: async () => (await read("position")).split(" ").map(Number),
    /** A frame holds 15 ticks at most. */
    async play(ticks) {
      for (let left = ticks; left > 0; left -= 12)
        await page.evaluate((it) => window.frame(it), Math.min(12, left) * (1000 / 60 + 1e-6));
    },
    async hold(key, ticks) {
      await page.keyboard.down(key);
      await game.play(ticks);
      await page.keyboard.up(key);
    },
    press: (label) => page.locator("button", { hasText: label }).dispatchEvent("click"),
    async open(name, content) {
      await page.locator("#notice").evaluate((notice) => (notice.textContent = ""));
      await page.setInputFiles("#files", { name, mimeType: "", buffer: Buffer.from(content) });
      await page.waitForFunction(() => document.getElementById("notice").textContent, null, { polling: 50 });
      await game.play(12);
    },
  };
  await page.evaluate(() => window.frame(0));
  await game.play(24);
  return game;
}

test("each kind of character walks and jumps", async (t) => {
  const game = await start(t);
  for (const key of ["1", "2", "3"]) {
    await game.press("start");
    await game.hold(key, 24);
    await game.hold("w", 36);
    const [, y, z] = await game.position();
    assert.ok(z < 13 && (await game.read("mode")) === "ground", `${key} is at z = ${z}`);
    await game.hold("Space", 24);
    assert.ok((await game.position())[1] > y + 1 && (await game.read("mode")) === "air", `${key} jumps`);
  }
});

test("the lift carries the player to the top of the tower", async (t) => {
  const game = await start(t);
  await game.press("lift");
  await game.play(348);
  assert.deepEqual([await game.position(), await game.read("mode")], [[5.3, 6.92, -22.5], "ground"]);
});

test("a rewind returns to the same bits, and the recording verifies natively and plays in the page", async (t) => {
  const game = await start(t);
  const state = () => Promise.all(["tick", "hash", "position"].map(game.read));
  const before = await state();
  await game.hold("2", 12);
  await game.hold("a", 36);
  await game.hold("r", 48);
  assert.deepEqual(await state(), before);

  await game.hold("d", 24);
  const [download] = await Promise.all([game.page.waitForEvent("download"), game.press("Save recording")]);
  const end = await state();
  assert.match(native("replay", await download.path()), / 48 ticks replayed, and every hash matches/);

  await game.open("mine.rec", readFileSync(await download.path()));
  await game.play(48);
  assert.deepEqual(await state(), end);
  await game.hold("r", 24);
  assert.deepEqual(await state(), before);
});

test("a level is played, and its name stays text", async (t) => {
  const game = await start(t);
  await game.open("<img src=x>.obj", FIELD);
  assert.deepEqual([await game.read("title"), await game.page.locator("img").count()], ["<img src=x>.obj", 0]);
  assert.deepEqual([(await game.position())[1], await game.read("mode")], [5.92, "ground"]);
});

test("a dropped scene plays its script to the native hash, and can be joined", async (t) => {
  const game = await start(t);
  const text = readFileSync(inRepository("scenes/obstacle-course.toml"), "utf8");
  await game.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "course.toml"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, text);
  await game.page.waitForFunction(() => document.getElementById("notice").textContent, null, { polling: 50 });
  await game.play(24);
  assert.ok(
    native("run", inRepository("scenes/obstacle-course.toml"), "--trace", "-")
      .split("\n")[23]
      .includes(await game.read("hash")),
  );
  await game.hold("3", 12);
  assert.ok(await game.page.isChecked("[value=floating]"));
});

test("a cut file gives one line, and the game goes on", async (t) => {
  const game = await start(t);
  const files = {
    "cut.obj": FIELD.slice(0, -6),
    "cut.glb": "glTF\x02\0\0\0\x7f\0\0\0",
    "cut.toml": "[[body",
    "cut.rec": "",
  };
  for (const [name, content] of Object.entries(files)) {
    const tick = Number(await game.read("tick"));
    await game.open(name, content);
    assert.match(await game.read("notice"), new RegExp(`^${name}: .+$`));
    assert.deepEqual([await game.read("title"), Number(await game.read("tick"))], ["the yard", tick + 12]);
  }
});

test("a slider changes the feel, and the copied code makes that character", async (t) => {
  const game = await start(t);
  const copy = (language) => game.press(language).then(() => game.page.inputValue("#snippet"));
  await init();
  for (const [index, kind] of ["walker", "motor", "floating"].entries()) {
    await game.hold(`${index + 1}`, 24);
    // The manual's tests compile these.
    assert.equal(
      `{\n${await copy("Rust")}\n}\n`,
      readFileSync(new URL(`../snippets/${kind}.rs`, import.meta.url), "utf8"),
    );

    await game.page.locator("[name=jumpSpeed]").evaluate((slider) => Object.assign(slider, { value: 0 }).oninput());
    await game.hold("Space", 12);
    assert.equal(await game.read("mode"), "ground");

    const [fromToml, world] = [Scene.parse(await copy("TOML")).runner(), new World()];
    const settings = world.characterSettings(new Function("world", `${await copy("JavaScript")} return hero;`)(world));
    fromToml.advance();
    assert.deepEqual(fromToml.world.characterSettings(fromToml.body("hero")), settings);
    assert.equal(settings.jumpSpeed, 0);
  }
});

test("a gamepad walks", async (t) => {
  const game = await start(t);
  await game.page.evaluate(
    () => (navigator.getGamepads = () => [{ mapping: "standard", axes: [-1, 0.1], buttons: [] }]),
  );
  await game.play(24);
  assert.ok((await game.position())[0] < -1.5);
});

test("on a phone, the stick walks and a tap jumps", async (t) => {
  const game = await start(t, { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });
  const [touches, box] = [
    await game.page.context().newCDPSession(game.page),
    (it) => game.page.locator(it).boundingBox(),
  ];
  const touch = (type, ...touchPoints) => touches.send("Input.dispatchTouchEvent", { type, touchPoints });
  const [stick, jump] = [await box("#stick"), await box("[data-hold=jump]")];
  const thumb = { id: 0, x: stick.x + stick.width / 2, y: stick.y + 10 };
  await touch("touchStart", thumb);
  await game.play(24);
  await touch("touchStart", thumb, { id: 1, x: jump.x + 40, y: jump.y + 40 });
  await touch("touchEnd");
  await game.play(6);
  assert.deepEqual([(await game.position())[2] < 13.5, await game.read("mode")], [true, "air"]);
});

test("without WebGL it says so", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(site);
  assert.match(await page.getByText("cannot start").textContent(), /needs WebGL 2/);
});
