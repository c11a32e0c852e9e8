import type { Model } from "fgsm-wasm";
import { html, LitElement, nothing } from "lit";
import { state } from "lit/decorators.js";
import { Awake } from "../../parts/awake.ts";
import { messageOf } from "../../parts/format.ts";
import { acquireModel, type BundledName, type Lease } from "../../parts/models.ts";
import { type Job, Newest } from "../../parts/newest.ts";

/** A figure that runs a model. It works only while it can be seen, and is `aria-busy` until it is up to date. */
export abstract class LiveFigure extends LitElement {
  @state() private failure?: { message: string };
  protected awake = new Awake(this);
  private leases = new Map<BundledName, Lease>();
  private newest?: Job;
  private jobs = new Newest((error) => {
    this.failure = { message: messageOf(error) };
    // A model that failed to download is asked for afresh.
    this.releaseModels();
  });

  /** Brings the figure up to date with its controls. */
  protected abstract compute(signal: AbortSignal): Promise<void>;
  protected abstract draw(): unknown;

  override connectedCallback() {
    super.connectedCallback();
    this.refresh();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.jobs.stop();
    this.releaseModels();
  }

  /** Runs `compute` once the run in progress has ended. */
  protected refresh(): void {
    const job: Job = async (signal) => {
      try {
        await this.awake.until();
        await this.compute(signal);
      } finally {
        await this.updateComplete;
        if (this.newest === job) this.ariaBusy = "false";
      }
    };
    this.newest = job;
    this.failure = undefined;
    this.ariaBusy = "true";
    this.jobs.follow(job);
  }

  /** Aborts the run in progress. */
  protected interrupt(): void {
    this.jobs.stop();
  }

  protected model(name: BundledName): Promise<Model> {
    const lease = this.leases.get(name) ?? acquireModel(name);
    this.leases.set(name, lease);
    return lease.model;
  }

  /** Hands out the items only while the figure can be seen, which pauses whatever consumes them. */
  protected async *whileAwake<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
    for (const item of items) {
      await this.awake.until();
      yield item;
    }
  }

  private releaseModels(): void {
    for (const lease of this.leases.values()) lease.release();
    this.leases.clear();
  }

  override render() {
    const failure = html`<div class="error row">
      <p role="alert">${this.failure?.message}</p>
      <button @click=${() => this.refresh()}>Try again</button>
    </div>`;
    return html`${this.failure ? failure : nothing}${this.draw()}`;
  }
}
