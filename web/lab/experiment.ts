import type { AttackOptions, AttackResult } from "fgsm-wasm";
import type { ReactiveController, ReactiveControllerHost } from "lit";
import { type AttackRequest, AttackRunner } from "../parts/attack-runner.ts";
import { Camera } from "../parts/camera.ts";
import { MODELS, mostAlike } from "../parts/catalogue.ts";
import { FrameRate } from "./frame-rate.ts";
import { ModelChoice, type OwnModel } from "./model-choice.ts";
import type { Outcome } from "./outcome.ts";
import { PictureChoice } from "./picture-choice.ts";
import { attackOptions, type Change, patched, readLink, type Settings, writeLink } from "./settings.ts";

/** Safari refuses more than a few address changes a second, and a slider makes dozens. */
const LINK_DELAY_MS = 120;

const same = (a: AttackRequest, b?: AttackRequest) =>
  a.model === b?.model && a.source === b.source && JSON.stringify(a.options) === JSON.stringify(b.options);

/** The lab's state: the settings, a model and a picture, and the attack that follows from them. */
export class Experiment implements ReactiveController {
  settings: Settings;
  /** What was wrong with the link, until the first change. */
  notice?: string;
  /** The last finished attack on the current model. There is none while the camera or a longer attack runs. */
  outcome?: Outcome;
  readonly models: ModelChoice;
  readonly pictures: PictureChoice;
  readonly runner: AttackRunner;
  readonly frameRate = new FrameRate();
  private request?: AttackRequest & { pictureName: string };
  private linkTimer?: ReturnType<typeof setTimeout>;

  constructor(private host: ReactiveControllerHost & Element) {
    ({ settings: this.settings, notice: this.notice } = readLink(location.search));
    this.models = new ModelChoice(host);
    this.pictures = new PictureChoice(host);
    this.runner = new AttackRunner(host, (result) => this.finished(result));
    host.addController(this);
  }

  get modelName(): string {
    return (this.models.isOwn && this.models.own?.name) || this.settings.model;
  }

  get options(): AttackOptions | undefined {
    return this.request?.options;
  }

  hostConnected() {
    this.load();
  }

  /** Fetches whatever is missing. It is safe to call again after a failed download. */
  load(): void {
    if (!this.models.model) void this.models.useBundled(this.settings.model);
    void this.pictures.offer(MODELS[this.settings.model].samples, this.settings.sample);
  }

  change: Change = (patch) => {
    // The user's model has other classes than the bundled one.
    const untarget = patch.model && this.models.isOwn ? { target: undefined } : {};
    this.apply({ ...untarget, ...patch });
    if (patch.model) void this.models.useBundled(patch.model);
  };

  useOwn(own: OwnModel): void {
    this.models.useOwn(own);
    this.apply({ model: mostAlike(own.model.input), target: undefined });
  }

  restart(): void {
    if (this.request) this.runner.run(this.request);
  }

  /** Starts an attack if the model, the picture or the options are new. Call it before rendering. */
  follow(): void {
    const { model } = this.models;
    const { picture } = this.pictures;
    if (model && picture?.source) {
      const request = {
        model,
        source: picture.source,
        options: attackOptions(this.settings, model),
        pictureName: picture.name,
      };
      if (!same(request, this.request)) {
        this.request = request;
        this.runner.run(request);
      }
    } else if (this.request) {
      this.request = undefined;
      this.runner.clear();
    }
    if (!this.runner.result || this.runner.error || this.pictures.camera) this.outcome = undefined;
  }

  private apply(patch: Partial<Settings>): void {
    this.settings = patched(this.settings, patch);
    this.notice = undefined;
    if (patch.model) void this.pictures.offer(MODELS[patch.model].samples);
    this.host.requestUpdate();
    this.linkTimer ??= setTimeout(() => {
      this.linkTimer = undefined;
      const shared = this.models.isOwn ? { ...this.settings, target: undefined } : this.settings;
      history.replaceState(null, "", writeLink(shared) + location.hash);
    }, LINK_DELAY_MS);
  }

  private finished(result: AttackResult): void {
    const { model, source, options, pictureName } = this.runner.answered as NonNullable<typeof this.request>;
    if (source instanceof Camera) this.frameRate.tick();
    else
      this.outcome = {
        model,
        modelName: this.modelName,
        source: source as Outcome["source"],
        pictureName,
        options,
        result,
      };
    this.host.dispatchEvent(new Event("result"));
  }
}
