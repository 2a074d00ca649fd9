// Loading the WebAssembly, which is compiled once for all documents of a page.

import { PleachError } from '../error.ts';

let load = (): Promise<Response> => fetch(new URL('./pleach.wasm', import.meta.url));
let compiled: Promise<WebAssembly.Module> | undefined;

/** Says where `pleach.wasm` comes from. By default it lies beside the package's script. Call this before anything is opened. */
export function setWasm(source: string | URL | (() => Promise<Response>)): void {
  load = typeof source === 'function' ? source : () => fetch(source);
}

async function compile(): Promise<WebAssembly.Module> {
  const response = await load();
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Many servers do not know the type.
  const headers = { 'Content-Type': 'application/wasm' };
  return WebAssembly.compileStreaming(new Response(response.body, { headers }));
}

/** @internal */
export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: Error) => {
    compiled = undefined;
    throw new PleachError('unavailable', `pleach.wasm cannot be loaded: ${error.message}`);
  });
  return compiled;
}
