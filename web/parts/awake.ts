import type { ReactiveController, ReactiveControllerHost } from "lit";

/** Tells whether an element is on screen in a visible tab. Work that nobody would see waits on `until()`. */
export class Awake implements ReactiveController {
  private onScreen = false;
  private sleepers: (() => void)[] = [];
  private observer = new IntersectionObserver(
    (entries) => {
      this.onScreen = entries.at(-1)?.isIntersecting ?? false;
      this.changed();
    },
    { rootMargin: "200px" },
  );

  constructor(
    private host: ReactiveControllerHost & Element,
    private onChange?: (awake: boolean) => void,
  ) {
    host.addController(this);
  }

  get value(): boolean {
    return this.onScreen && !document.hidden;
  }

  async until(): Promise<void> {
    while (!this.value) await new Promise<void>((wake) => this.sleepers.push(wake));
  }

  hostConnected() {
    this.observer.observe(this.host);
    document.addEventListener("visibilitychange", this.changed);
  }

  hostDisconnected() {
    this.observer.disconnect();
    document.removeEventListener("visibilitychange", this.changed);
    this.onScreen = false;
    this.changed();
  }

  private wasAwake = false;

  private changed = () => {
    if (this.value === this.wasAwake) return;
    this.wasAwake = this.value;
    for (const wake of this.sleepers.splice(0)) wake();
    this.onChange?.(this.value);
    this.host.requestUpdate();
  };
}
