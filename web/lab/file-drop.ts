import type { ReactiveController, ReactiveControllerHost } from "lit";

/** Takes files that are dropped or pasted anywhere on the page. */
export class FileDrop implements ReactiveController {
  /** Whether files are being dragged over the page. */
  hovering = false;
  private listening?: AbortController;

  constructor(
    private host: ReactiveControllerHost,
    private onFiles: (files: [File, ...File[]]) => void,
  ) {
    host.addController(this);
  }

  hostConnected() {
    this.listening = new AbortController();
    const options = { signal: this.listening.signal };
    addEventListener("dragover", (event) => this.hover(event), options);
    // Only leaving the window has no element to go to.
    addEventListener("dragleave", (event) => event.relatedTarget ?? this.setHovering(false), options);
    addEventListener("drop", (event) => this.take(event, event.dataTransfer), options);
    addEventListener("paste", (event) => this.take(event, event.clipboardData), options);
  }

  hostDisconnected() {
    this.listening?.abort();
  }

  private hover(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.setHovering(true);
  }

  private take(event: Event, data: DataTransfer | null) {
    this.setHovering(false);
    const [first, ...rest] = data?.files ?? [];
    if (!first) return;
    event.preventDefault();
    this.onFiles([first, ...rest]);
  }

  private setHovering(hovering: boolean) {
    if (hovering !== this.hovering) this.host.requestUpdate();
    this.hovering = hovering;
  }
}
