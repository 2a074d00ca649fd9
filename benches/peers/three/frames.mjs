// Serves page.mjs to headless Chromium, and prints its results.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { launch } from './chromium.mjs';
import { HEIGHT, WIDTH } from './workload.mjs';

const PAGE = '<script type="importmap">{ "imports": { "three": "/three.module.js" } }</script>';
// Only an isolated page gets a fine clock.
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const [scenePath, outputStem, ...ops] = process.argv.slice(2);
const files = new Map([['/scene', scenePath], ['/edges', `${scenePath}.edges`]]);
for (const name of ['page.mjs', 'objects.mjs', 'workload.mjs']) files.set(`/${name}`, new URL(name, import.meta.url));
for (const name of ['three.module.js', 'three.core.js']) {
  files.set(`/${name}`, new URL(`node_modules/three/build/${name}`, import.meta.url));
}

let picture;
const server = createServer(async (request, response) => {
  if (request.url === '/picture') picture = await buffer(request);
  const file = files.get(request.url);
  response.writeHead(200, { ...ISOLATION, 'Content-Type': file ? 'text/javascript' : 'text/html' });
  response.end(file ? readFileSync(file) : PAGE);
});

/** Writes the last picture as PPM, and counts its pixels that are not black. */
function capture(path) {
  const colors = Buffer.alloc(WIDTH * HEIGHT * 3);
  let covered = 0;
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const color = picture.readUIntBE(4 * pixel, 3);
    const row = HEIGHT - 1 - Math.floor(pixel / WIDTH);
    colors.writeUIntBE(color, 3 * (row * WIDTH + pixel % WIDTH), 3);
    if (color !== 0) covered++;
  }
  writeFileSync(path, Buffer.concat([Buffer.from(`P6\n${WIDTH} ${HEIGHT}\n255\n`), colors]));
  return covered;
}

await once(server.listen(0, '127.0.0.1'), 'listening');
server.unref();
const browser = await launch();
try {
  const page = await browser.newPage();
  page.on('console', message => message.type() === 'error' && console.error(message.text()));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  for (const op of ops) {
    const result = await page.evaluate(async name => (await import('/page.mjs')).measure(name), op);
    if (op.startsWith('frame-')) result.covered = capture(`${outputStem}-${op}.ppm`);
    console.log(JSON.stringify({ op, ...result }));
  }
} finally {
  await browser.close();
}
