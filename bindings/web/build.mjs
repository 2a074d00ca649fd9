// Bundles the package, the page and the notebook's widget into the given folder. `module` must hold wasm-bindgen's output.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const out = resolve(process.argv[2]);
process.chdir(import.meta.dirname);
for (const folder of ['package', 'page', 'notebook']) {
  rmSync(`${out}/${folder}`, { recursive: true, force: true });
  mkdirSync(`${out}/${folder}`, { recursive: true });
}

const loader = { '.css': 'text', '.svg': 'text' };
const common = { absWorkingDir: process.cwd(), bundle: true, minify: true, target: 'es2022', loader, logLevel: 'warning' };
// These scripts are told where the WebAssembly is.
const located = { define: { 'import.meta.url': 'undefined' } };

const worker = await build({ ...common, ...located, entryPoints: ['worker/main.ts'], alias: { 'pleach:host': './worker/host.ts' }, write: false });
const inlineWorker = {
  name: 'worker',
  setup(bundler) {
    bundler.onResolve({ filter: /^pleach:worker$/ }, ({ path }) => ({ path, namespace: 'worker' }));
    bundler.onLoad({ filter: /./, namespace: 'worker' }, () => ({ contents: worker.outputFiles[0].text, loader: 'text' }));
  },
};
const bundle = (entry, outfile, options) => build({ ...common, entryPoints: [entry], outfile, plugins: [inlineWorker], ...options });
const lucide = `/*! Icons:\n${readFileSync('../../examples/editor/LICENSE-LUCIDE', 'utf8')}*/`;
await Promise.all([
  bundle('package/index.ts', `${out}/package/pleach.js`, { format: 'esm', keepNames: true }),
  bundle('page/main.ts', `${out}/page/page.js`, { ...located, format: 'iife', footer: { js: lucide } }),
  bundle('notebook/widget.ts', `${out}/notebook/widget.js`, { ...located, format: 'esm' }),
]);

const wasm = readFileSync('module/pleach_bg.wasm');
const gzipped = gzipSync(wasm, { level: 9 });
writeFileSync(`${out}/package/pleach.wasm`, wasm);
// A server would add its own encoding to a name that ends in .gz.
for (const folder of ['page', 'notebook']) writeFileSync(`${out}/${folder}/pleach.wasm.gzipped`, gzipped);
copyFileSync('page/index.html', `${out}/page/index.html`);
copyFileSync('package/README.md', `${out}/package/README.md`);
for (const name of ['LICENSE-APACHE', 'LICENSE-MIT']) copyFileSync(`../../${name}`, `${out}/package/${name}`);

const tsc = (...options) => execFileSync('node_modules/.bin/tsc', options, { stdio: 'inherit' });
tsc('--project', 'worker');
tsc('--project', '.', '--outDir', `${out}/package/types`);
for (const folder of ['page', 'notebook']) rmSync(`${out}/package/types/${folder}`, { recursive: true });

const manifest = {
  name: 'pleach',
  version: /^version = "(.*)"$/m.exec(readFileSync('../../Cargo.toml', 'utf8'))[1],
  description: 'A CAD viewer in one tag, and the scene and document core under it.',
  license: 'MIT OR Apache-2.0',
  type: 'module',
  exports: { '.': { types: './types/package/index.d.ts', default: './pleach.js' }, './pleach.wasm': './pleach.wasm' },
};
writeFileSync(`${out}/package/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
console.log(`pleach.wasm has ${wasm.length} bytes, and ${gzipped.length} with gzip`);
