// A canvas's events as `Input` of `src/view/input.rs`.

/** By their bits in `PointerEvent.buttons`. */
const BUTTONS = [[1, 'left'], [2, 'right'], [4, 'middle']] as const;
/** What a notch of the wheel gives in most browsers. */
const PIXELS_PER_NOTCH = 100;
const LINES_PER_NOTCH = 3;
/** The keys of the view's bindings that the browser would act on too. */
const CLAIMED_KEYS = /^(Arrow\w+|Home|Page(Up|Down))$/;

function modifiersOf(event: MouseEvent | KeyboardEvent): string[] {
  return (['shift', 'ctrl', 'alt', 'meta'] as const).filter(name => event[`${name}Key`]);
}

export function forwardInput(canvas: HTMLCanvasElement, signal: AbortSignal, send: (input: object, modifiers: string[]) => void): void {
  const on = <K extends keyof HTMLElementEventMap>(type: K, listener: (event: HTMLElementEventMap[K]) => void) =>
    canvas.addEventListener(type, listener, { signal, passive: false });
  const contactOf = (event: PointerEvent) => ({
    kind: event.pointerType,
    id: event.pointerId >>> 0,
    at: [event.offsetX, event.offsetY],
    pressure: event.pressure,
  });
  /** The buttons that each pointer holds. A second button comes as a move, not as a press. */
  const held = new Map<number, number>();
  const follow = (event: PointerEvent) => {
    const before = held.get(event.pointerId);
    // A drag that began elsewhere is none of the view's.
    const now = before === undefined && event.type !== 'pointerdown' ? 0 : event.buttons;
    const changed = BUTTONS.filter(([bit]) => ((before ?? 0) ^ now) & bit);
    for (const [bit, name] of changed) send({ [now & bit ? 'down' : 'up']: [contactOf(event), name] }, modifiersOf(event));
    if (!changed.length) send({ move: contactOf(event) }, modifiersOf(event));
    if (now) held.set(event.pointerId, now);
    else held.delete(event.pointerId);
  };
  on('pointerdown', event => {
    canvas.setPointerCapture(event.pointerId);
    follow(event);
  });
  on('pointermove', follow);
  on('pointerup', follow);
  on('pointercancel', event => {
    held.delete(event.pointerId);
    send({ cancel: contactOf(event) }, []);
  });
  on('pointerleave', event => event.pointerType !== 'touch' && send({ leave: contactOf(event) }, []));
  on('mousedown', event => {
    // The middle button would scroll the page.
    event.preventDefault();
    canvas.focus({ preventScroll: true });
  });
  on('contextmenu', event => event.preventDefault());
  on('wheel', event => {
    event.preventDefault();
    // A touchpad's pinch comes as the wheel with Ctrl, in small steps.
    const isPinch = event.ctrlKey && Math.abs(event.deltaY) < PIXELS_PER_NOTCH / 2;
    const notch = event.deltaMode === event.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH / (isPinch ? 8 : 1) : LINES_PER_NOTCH;
    send({ wheel: [-event.deltaX / notch, -event.deltaY / notch] }, modifiersOf(event));
  });
  on('keydown', event => {
    const isShortcut = event.ctrlKey || event.metaKey;
    if (CLAIMED_KEYS.test(event.code) || (isShortcut && event.code === 'KeyA')) event.preventDefault();
    if (event.repeat) return;
    send({ key: [event.code, true] }, modifiersOf(event));
    // On a Mac, a key that is pressed with Command is never released.
    if (event.metaKey) send({ key: [event.code, false] }, modifiersOf(event));
  });
  on('keyup', event => send({ key: [event.code, false] }, modifiersOf(event)));
  on('blur', () => held.size || send({ blur: [] }, []));
}
