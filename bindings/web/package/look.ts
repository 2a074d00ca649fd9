// As much of a view as holds for another copy of its model.

import type { Camera, Mode, Plane } from './types.ts';
import type { View } from './view.ts';

export interface Look {
  camera: Camera;
  mode: Mode;
  sections: readonly Plane[];
  explosion?: number;
}

export async function lookOf(view: View): Promise<Look> {
  return { camera: await view.camera(), mode: view.mode, sections: view.sections, explosion: view.explosion };
}

export async function applyLook(view: View, { camera, mode, sections, explosion }: Look): Promise<void> {
  await Promise.all([view.setCamera(camera), view.setMode(mode), view.setSections(sections), explosion && view.explode(explosion)]);
}
