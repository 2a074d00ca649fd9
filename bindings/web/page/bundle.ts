// The page as one file: its script, with the WebAssembly and the model in base64.

import type { Look } from '../package/look.ts';

/** Whole multiples of three bytes, and few enough to decode in a short task. */
const CHUNK = 3 << 18;
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; img-src data:";

export interface Settings {
  name: string;
  look: Look;
}

const script = document.currentScript as HTMLScriptElement;

async function embedded(kind: string): Promise<Blob> {
  const parts: Blob[] = [];
  for (const chunk of document.querySelectorAll(`script[type="pleach/${kind}"]`)) {
    const text = atob(chunk.textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    parts.push(new Blob([bytes]));
    await new Promise(resolve => setTimeout(resolve));
  }
  return new Blob(parts);
}

async function embed(kind: string, blob: Blob): Promise<Blob[]> {
  const tags: Blob[] = [];
  for (let at = 0; at < blob.size; at += CHUNK) {
    const reader = new FileReader();
    reader.readAsDataURL(blob.slice(at, at + CHUNK));
    await new Promise(resolve => reader.addEventListener('loadend', resolve));
    if (reader.error) throw reader.error;
    tags.push(new Blob([`<script type="pleach/${kind}">`, (reader.result as string).split(',')[1]!, '</script>\n']));
  }
  return tags;
}

async function own(name: string): Promise<Response> {
  const response = await fetch(new URL(name, script.src));
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return response;
}

async function gzippedWasm(): Promise<Response> {
  return script.src ? own('pleach.wasm.gzipped') : new Response(await embedded('wasm'));
}

/** The page unpacks it, since few static servers compress WebAssembly. */
export async function wasm(): Promise<Response> {
  return new Response((await gzippedWasm()).body!.pipeThrough(new DecompressionStream('gzip')));
}

/** The model of a saved page. */
export async function embeddedModel(): Promise<(Settings & { model: Blob }) | undefined> {
  if (script.src) return undefined;
  return { ...JSON.parse(await (await embedded('settings')).text()), model: await embedded('model') };
}

/** All that comes from the model is in base64, so none of it can be markup. */
export async function webPage(model: Blob, settings: Settings): Promise<Blob> {
  const source = script.src ? await (await own(script.src)).text() : script.text;
  const parts = [
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n',
    '<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">\n',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n<title>Pleach</title>\n<link rel="icon" href="data:,">\n`,
    '<body>\n<noscript>This viewer needs JavaScript.</noscript>\n',
    ...(await embed('settings', new Blob([JSON.stringify(settings)]))),
    ...(await embed('wasm', await (await gzippedWasm()).blob())),
    ...(await embed('model', model)),
    `<script>${source}</script>\n</html>\n`,
  ];
  return new Blob(parts, { type: 'text/html' });
}
