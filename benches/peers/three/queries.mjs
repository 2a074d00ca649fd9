// Times the operations that draw nothing, in Node, as harness/queries.hpp does for the peers in C++.
import { readFileSync } from 'node:fs';
import { Matrix4, Plane, Vector3 } from 'three';
import { Peer } from './peer.mjs';
import { ArrayFile, cameraFor, poseOf, readScene, readWorkload, repeat } from './workload.mjs';

function measurePick(peer, { rays, warmUpRays }) {
  repeat(1, warmUpRays.length, 0.3, n => peer.pick(warmUpRays[n]));
  const checks = {};
  let done = 0, hits = 0, sum = 0, ms = 0;
  for (let stop = 16; stop <= rays.length && ms < 500; stop *= 4) {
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
  return { value: 1000 * ms / done, unit: 'us', samples: done, ...checks };
}

function measureEdit(peer, { editOffset, probes }, scene) {
  const first = poseOf(scene.groups[0], 0);
  const poses = [first, new Matrix4().makeTranslation(0, 0, editOffset).multiply(first)];
  const checks = { unchanged_ancestors: 0 };
  for (const place of [1, 0]) {
    const before = peer.size();
    peer.edit(poses[place]);
    if (peer.size() === before) checks.unchanged_ancestors++;
    checks[`probe@${place}`] = hitDistance(peer, probes[place]);
  }
  const { samples, meanMs } = repeat(1, 2048, 0.5, () => {
    peer.edit(poses[1]);
    peer.edit(poses[0]);
  });
  return { value: 1000 * meanMs / 2, unit: 'us', samples: 2 * samples, ...checks };
}

function measureSelect(peer, workload) {
  const camera = cameraFor(workload, false, 0);
  const corners = [[-0.25, -0.25], [-0.25, 0.25], [0.25, 0.25], [0.25, -0.25]]
    .map(([x, y]) => new Vector3(x, y, 0).unproject(camera));
  const planes = corners.map((corner, index) =>
    new Plane().setFromCoplanarPoints(camera.position, corner, corners[(index + 1) % 4]));
  const selected = peer.select(planes).length;
  const { samples, meanMs } = repeat(1, 64, 0.5, () => peer.select(planes));
  return { value: meanMs, unit: 'ms', samples, selected };
}

function hitDistance(peer, ray) {
  const distance = peer.pick(ray);
  if (distance === undefined) throw new Error('a ray that must hit has missed');
  return distance;
}

const [scenePath, , ...ops] = process.argv.slice(2);
const { buffer } = readFileSync(scenePath);
const file = new ArrayFile(buffer);
const workload = readWorkload(file);
// The scene's arrays count, as they do for the other peers, though they were read with the rays.
const memoryBefore = process.memoryUsage.rss() - file.remainingBytes;
const scene = readScene(file, workload);

const cpuBefore = process.cpuUsage();
const start = performance.now();
const peer = new Peer(scene);
hitDistance(peer, workload.probes[0]);
const wall = performance.now() - start;
const cpu = process.cpuUsage(cpuBefore);
const memory = (process.resourceUsage().maxRSS * 1024 - memoryBefore) / 2 ** 20;

const measure = {
  build: () => ({ value: (cpu.user + cpu.system) / 1000, unit: 'ms', wall }),
  memory: () => ({ value: memory, unit: 'MiB' }),
  pick: measurePick,
  edit: measureEdit,
  'box-select': measureSelect,
};
for (const op of ops) console.log(JSON.stringify({ op, ...measure[op](peer, workload, scene) }));
