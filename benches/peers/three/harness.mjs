// @ts-check
// Times one operation of one peer and prints JSON lines. Mirrors harness.hpp.
import { RAYS, centralQuarter, editedPose, firstRay, gridRay, makeScene, overview, probeRay } from './workload.mjs';

/** @import { Matrix4, Plane, Ray } from 'three' */
/** @import { Scene } from './workload.mjs' */
/**
 * @typedef {object} Peer
 * @property {(ray: Ray) => number | undefined} pick
 * @property {(pose: Matrix4) => void} edit
 * @property {(planes: Plane[]) => number} select
 */

/** @type {(op: string, value: number, unit: string, more?: Record<string, number>) => void} */
const report = (op, value, unit, more) => console.log(JSON.stringify({ op, value, unit, ...more }));

/** @type {(limit: number, budgetMs: number, step: (n: number) => void) => {mean: number, samples: number}} */
function repeat(limit, budgetMs, step) {
  const start = performance.now();
  let samples = 0;
  do step(samples++);
  while (samples < limit && performance.now() - start < budgetMs);
  return { mean: (performance.now() - start) / samples, samples };
}

/** @type {Record<string, (peer: Peer, scene: Scene) => void>} */
const measure = {
  pick(peer, scene) {
    const warm = overview(scene, 50), camera = overview(scene, 0);
    repeat(RAYS, 500, n => peer.pick(gridRay(warm, n)));
    const rays = Array.from({ length: RAYS }, (_, n) => gridRay(camera, n));
    /** @type {Record<string, number>} */
    const checks = {};
    let done = 0, hits = 0, sum = 0, ms = 0;
    for (let stop = 16; stop <= RAYS && ms < 1000; stop *= 4) {
      const start = performance.now();
      for (; done < stop; done++) {
        const hit = peer.pick(rays[done]);
        if (hit === undefined) continue;
        hits++;
        sum += hit;
      }
      ms += performance.now() - start;
      checks[`hits@${stop}`] = hits;
      checks[`sum@${stop}`] = sum;
    }
    report('pick', 1000 * ms / done, 'us', { samples: done, ...checks });
  },

  edit(peer, scene) {
    const before = peer.pick(probeRay(scene)) ?? NaN;
    peer.edit(editedPose(scene, 0));
    const shift = (peer.pick(probeRay(scene)) ?? NaN) - before, camera = overview(scene, 0);
    const { mean, samples } = repeat(1024, 1500, i => {
      peer.edit(editedPose(scene, i + 1));
      peer.pick(gridRay(camera, i));
    });
    report('edit', mean, 'ms', { samples, shift });
  },

  'box-select'(peer, scene) {
    const planes = centralQuarter(overview(scene, 0)), selected = peer.select(planes);
    const { mean, samples } = repeat(64, 1000, () => peer.select(planes));
    report('box-select', mean, 'ms', { samples, selected });
  },
};

/** @param {(scene: Scene) => Peer} build */
export function run(build) {
  const [name, op] = process.argv.slice(2), baseline = process.memoryUsage.rss();
  const scene = makeScene(name), start = performance.now(), peer = build(scene);
  peer.pick(firstRay(scene));
  if (op !== 'build') return measure[op](peer, scene);
  report('build', performance.now() - start, 'ms');
  report('memory', (process.resourceUsage().maxRSS * 1024 - baseline) / 2 ** 20, 'MiB');
}
