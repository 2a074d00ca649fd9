/** An `EventTarget` whose events have a typed `detail`. */
export class Emitter<Details> extends EventTarget {
  /** @internal */
  emit<K extends keyof Details & string>(type: K, detail: Details[K]): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  override addEventListener<K extends keyof Details & string>(
    type: K,
    listener: (event: CustomEvent<Details[K]>) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(...all: Parameters<EventTarget['addEventListener']>): void;
  override addEventListener(type: string, listener: unknown, options?: boolean | AddEventListenerOptions): void {
    super.addEventListener(type, listener as EventListener, options);
  }

  override removeEventListener<K extends keyof Details & string>(
    type: K,
    listener: (event: CustomEvent<Details[K]>) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  override removeEventListener(...all: Parameters<EventTarget['removeEventListener']>): void;
  override removeEventListener(type: string, listener: unknown, options?: boolean | EventListenerOptions): void {
    super.removeEventListener(type, listener as EventListener, options);
  }
}
