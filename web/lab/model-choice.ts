import type { Model } from "fgsm-wasm";
import type { ReactiveControllerHost } from "lit";
import { messageOf } from "../parts/format.ts";
import { acquireModel, type BundledName, type Lease } from "../parts/models.ts";

export interface OwnModel {
  model: Model;
  /** Its file's name. */
  name: string;
}

/** The model in use: a bundled one, or the user's own. */
export class ModelChoice {
  /** Absent from the moment another is chosen until that one is ready. */
  model?: Model;
  error?: string;
  /** The user's model stays in the menu until another file replaces it. */
  own?: OwnModel;
  private lease?: Lease;

  constructor(private host: ReactiveControllerHost) {}

  get isOwn(): boolean {
    return this.model !== undefined && this.model === this.own?.model;
  }

  async useBundled(name: BundledName): Promise<void> {
    const lease = acquireModel(name);
    this.use(undefined, lease);
    try {
      const model = await lease.model;
      if (this.lease === lease) this.model = model;
    } catch (error) {
      if (this.lease === lease) this.error = messageOf(error);
    }
    this.host.requestUpdate();
  }

  useOwn(own: OwnModel): void {
    if (own !== this.own) this.own?.model.dispose();
    this.own = own;
    this.use(own.model);
  }

  private use(model?: Model, lease?: Lease): void {
    this.lease?.release();
    this.lease = lease;
    this.model = model;
    this.error = undefined;
    this.host.requestUpdate();
  }
}
