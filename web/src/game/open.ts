// From files to something to play or to watch.
import { Level, Recording, Scene } from "surefoot";
import type { Feel } from "./feel.ts";
import { Play } from "./play.ts";
import { Playback } from "./playback.ts";

type Files = Record<string, ArrayBuffer>;

/** The engine would refuse more, but only after the browser had read it all. */
const MOST_BYTES = 2 ** 30;
const SCENE = /\.toml$/i;
const LEVEL = /\.(obj|gltf|glb)$/i;

/** Opens a scene, or else a level, or else a recording. The other files are those that it may name. */
export async function open(given: File[], feel: Feel): Promise<Play | Playback> {
  const main = [SCENE, LEVEL, /\.rec$/i, /^/].flatMap((kind) => given.filter(({ name }) => kind.test(name)))[0];
  if (!main) throw new Error("that is not a file");
  const { name } = main;
  try {
    if (given.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Error("the limit is 1 GiB");
    const bytes = await main.arrayBuffer();
    const others = given.filter((file) => file !== main);
    const files = Object.fromEntries(
      await Promise.all(others.map(async (it) => [it.name, await it.arrayBuffer()] as const)),
    );
    if (SCENE.test(name)) return new Play(name, Scene.parse(bytes, { name, files }), feel);
    return LEVEL.test(name) ? openLevel(name, bytes, files, feel) : new Playback(name, Recording.fromBytes(bytes));
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    throw new Error(message.startsWith(name) ? message : `${name}: ${message}`, { cause });
  }
}

function openLevel(name: string, bytes: ArrayBuffer, files: Files, feel: Feel): Play {
  const level = Level.fromBytes(bytes, { files });
  const [shape, play] = [level.shape(), new Play(name, Scene.parse("ticks = 0"), feel)];
  play.world.createBody({ name: "level", shape });
  for (const spent of [level, shape]) spent.dispose();
  play.join("walker");
  return play;
}
