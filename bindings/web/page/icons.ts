import arrowLeftRight from 'lucide-static/icons/arrow-left-right.svg';
import bookmark from 'lucide-static/icons/bookmark.svg';
import box from 'lucide-static/icons/box.svg';
import boxes from 'lucide-static/icons/boxes.svg';
import chevronRight from 'lucide-static/icons/chevron-right.svg';
import diameter from 'lucide-static/icons/diameter.svg';
import download from 'lucide-static/icons/download.svg';
import eye from 'lucide-static/icons/eye.svg';
import eyeOff from 'lucide-static/icons/eye-off.svg';
import focus from 'lucide-static/icons/focus.svg';
import foldHorizontal from 'lucide-static/icons/fold-horizontal.svg';
import folderOpen from 'lucide-static/icons/folder-open.svg';
import info from 'lucide-static/icons/info.svg';
import lightbulb from 'lucide-static/icons/lightbulb.svg';
import list from 'lucide-static/icons/list.svg';
import listTree from 'lucide-static/icons/list-tree.svg';
import mapPin from 'lucide-static/icons/map-pin.svg';
import maximize from 'lucide-static/icons/maximize.svg';
import mousePointer from 'lucide-static/icons/mouse-pointer-2.svg';
import move3d from 'lucide-static/icons/move-3d.svg';
import redo from 'lucide-static/icons/redo-2.svg';
import rotate3d from 'lucide-static/icons/rotate-3d.svg';
import ruler from 'lucide-static/icons/ruler.svg';
import shapes from 'lucide-static/icons/shapes.svg';
import squareSplitHorizontal from 'lucide-static/icons/square-split-horizontal.svg';
import sunMoon from 'lucide-static/icons/sun-moon.svg';
import triangleRight from 'lucide-static/icons/triangle-right.svg';
import undo from 'lucide-static/icons/undo-2.svg';
import video from 'lucide-static/icons/video.svg';
import x from 'lucide-static/icons/x.svg';

const ICONS = {
  arrowLeftRight, bookmark, box, boxes, chevronRight, diameter, download, eye, eyeOff, focus, foldHorizontal, folderOpen,
  info, lightbulb, list, listTree, mapPin, maximize, mousePointer, move3d, redo, rotate3d, ruler, shapes,
  squareSplitHorizontal, sunMoon, triangleRight, undo, video, x,
};

export type Icon = keyof typeof ICONS;

const parsed = new Map<Icon, Element>();

export function icon(name: Icon): Node {
  const own = parsed.get(name) ?? new DOMParser().parseFromString(ICONS[name], 'image/svg+xml').documentElement;
  own.ariaHidden = 'true';
  parsed.set(name, own);
  return own.cloneNode(true);
}
