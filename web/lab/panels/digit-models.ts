import type { Model } from "fgsm-wasm";
import type { ReactiveController, ReactiveControllerHost } from "lit";
import { acquireModel, type Lease } from "../../parts/models.ts";

/** The plain and the robust digit model, loaded when first needed and held while the element is on the page. */
export class DigitModels implements ReactiveController {
  private leases?: [Lease, Lease];

  constructor(host: ReactiveControllerHost) {
    host.addController(this);
  }

  async load(): Promise<{ plain: Model; robust: Model }> {
    this.leases ??= [acquireModel("mnist"), acquireModel("mnist-robust")];
    try {
      const [plain, robust] = await Promise.all([this.leases[0].model, this.leases[1].model]);
      return { plain, robust };
    } catch (error) {
      this.hostDisconnected();
      throw error;
    }
  }

  hostDisconnected() {
    for (const lease of this.leases ?? []) lease.release();
    this.leases = undefined;
  }
}
