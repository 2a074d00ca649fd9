// The files that a model names. The library has already refused any path that leaves the model's folder.

import { CodedError } from './host.ts';
import { getNow } from './requests.ts';

/** A request carries the user's cookies, so a model must not name just any address in its folder. */
const SIDE_FILE = /\.(bin|glbin|glbuf|mtl|png|jpe?g|bmp|tga|webp|ktx2|step|stp|p21)$/i;

export function besideUrl(model: string): (path: string) => Uint8Array {
  return path => {
    if (!SIDE_FILE.test(path)) throw new CodedError('io', 'only buffers, materials, images and STEP files are fetched');
    const relative = `./${path.split('/').map(encodeURIComponent).join('/')}`;
    if (!URL.canParse(relative, model)) throw new CodedError('no_such_file', 'the model has no folder');
    return new Uint8Array(getNow(new URL(relative, model).href).response);
  };
}

/** Users choose files without their folders, so a name alone will do if only one file has it. */
export function amongFiles(files: Map<string, Blob>): (path: string) => Uint8Array {
  const keyOf = (path: string) => path.slice(path.lastIndexOf('/') + 1).normalize().toLowerCase();
  const byName = Map.groupBy(files, ([path]) => keyOf(path));
  return path => {
    const named = byName.get(keyOf(path)) ?? [];
    const file = files.get(path) ?? (named.length === 1 ? named[0]?.[1] : undefined);
    if (file) return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
    const cause = named.length ? 'several of the chosen files have that name' : 'choose it together with the model';
    throw new CodedError('no_such_file', cause);
  };
}
