// Pleach for the browser. Importing this defines `<pleach-viewer>`.

import { PleachViewer } from './element/viewer.ts';

export { type ClashOptions, Document, type DocumentEvents, type ExportOptions } from './document.ts';
export { Edit, type Placing, type Scoped, type Spatial } from './edit.ts';
export { type ErrorCode, PleachError } from './error.ts';
export { Instance, Subshape } from './instance.ts';
export { Work, abandoned } from './journal.ts';
export type { Action } from './element/notices.ts';
export { type OpenOptions, type Source, create, open, sample } from './open.ts';
export { Outline } from './outline.ts';
export { Selection } from './selection.ts';
export type * from './types.ts';
export { type GizmoOptions, View, type ViewEvents } from './view.ts';
export { PleachViewer, type ViewerEvents } from './element/viewer.ts';
export { setWasm } from './rpc/wasm.ts';

if (globalThis.customElements && !customElements.get('pleach-viewer')) customElements.define('pleach-viewer', PleachViewer);
