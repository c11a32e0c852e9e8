import type { AttackOptions, AttackResult, AttackStep, ImageSource, Model } from "fgsm-wasm";
import type { ReactiveControllerHost } from "lit";
import type { Shown } from "./attack-row.ts";
import { Camera } from "./camera.ts";
import { Work } from "./work.ts";

export interface AttackRequest {
  model: Model;
  /** A camera is attacked frame after frame. Anything else is taken to be unchanged while it is the same object. */
  source: ImageSource | Camera;
  options: AttackOptions;
}

/** Past this many steps, every other one is dropped. */
const KEPT_STEPS = 64;

const isOneStep = ({ method = "fgsm" }: AttackOptions) => method === "fgsm" || method === "noise";
const goalOf = ({ label, target }: AttackOptions) => ({ label, target });
const sameGoal = (a: AttackOptions, b: AttackOptions) => a.label === b.label && a.target === b.target;

/** One step is soon over, and its result is worth showing while a slider or a pen moves on. */
const worthFinishing = (last: AttackRequest, next: AttackRequest) =>
  isOneStep(last.options) && (last.source === next.source || !(last.source instanceof Camera));

/** Keeps an element's attack result up to date with the newest request. */
export class AttackRunner {
  /** Always of the current model. While `busy`, it may be of an earlier request. */
  result?: AttackResult;
  /** The request that `result` answers. */
  answered?: AttackRequest;
  /** The current still picture at the model's size, with its prediction and gradient. */
  start?: AttackResult;
  /** The newest step of an attack that is running or was stopped. */
  step?: AttackStep;
  /** A spread of the last attack's steps, with their pictures. */
  steps: AttackStep[] = [];
  /** The last pictures, which stay up until a longer attack has taken its first step. */
  private held?: Shown;
  private request?: AttackRequest;
  private prepared?: { request: AttackRequest; start: AttackResult };
  private work: Work;

  constructor(
    private host: ReactiveControllerHost & Element,
    private onResult?: (result: AttackResult) => void,
    onError?: (error: unknown) => void,
  ) {
    this.work = new Work(host, onError);
  }

  get busy(): boolean {
    return this.work.busy;
  }

  get error(): string | undefined {
    return this.work.error;
  }

  /** The pictures for `step`, by default those of the newest step or else of the result. */
  shown(step = this.step): Shown | undefined {
    if (!step?.image || !this.start) return this.result ?? this.held ?? this.start;
    return { ...this.start, image: step.image, after: step.prediction, distance: step.distance };
  }

  run(request: AttackRequest): void {
    const last = this.request;
    if (!last || last.model !== request.model) this.clear();
    else if (!worthFinishing(last, request)) this.work.stop();
    this.request = request;
    if (request.source instanceof Camera) this.watch(request, request.source);
    else this.attackStill(request, request.source, last);
  }

  /** Stops where it is. `step` stays. */
  stop(): void {
    this.held = undefined;
    this.work.stop();
  }

  /** Stops, and forgets everything. */
  clear(): void {
    this.work.stop();
    this.request = this.answered = this.prepared = undefined;
    this.result = this.start = this.step = this.held = undefined;
    this.steps = [];
  }

  private watch(request: AttackRequest, camera: Camera): void {
    this.work.follow(async (signal) => {
      const frame = await camera.nextFrame(signal);
      const result = await request.model.attack(frame, { ...request.options, signal });
      signal.throwIfAborted();
      this.start = this.prepared = undefined;
      this.steps = [];
      this.finish(request, result);
      if (this.request === request) this.watch(request, camera);
    });
  }

  private attackStill(request: AttackRequest, source: ImageSource, last = request): void {
    const { model, options } = request;
    if (!isOneStep(options) || !isOneStep(last.options)) {
      this.held = this.shown();
      this.result = this.step = undefined;
    }
    this.work.follow(async (signal) => {
      const start = await this.startFor(request, source, signal);
      const steps: AttackStep[] = [];
      const reuse = { before: start.before, gradient: start.gradient };
      const watched = isOneStep(options) ? {} : { stepImages: true, onStep: this.recorder(steps, signal) };
      if (!isOneStep(options)) this.start = start;
      const result = await model.attack(start.original, { ...options, ...watched, reuse, signal });
      signal.throwIfAborted();
      this.start = start;
      this.steps = steps;
      this.finish(request, result);
    });
  }

  /** Decodes, resizes and differentiates once for each picture and goal, so that a new epsilon costs one forward pass. */
  private async startFor(request: AttackRequest, source: ImageSource, signal: AbortSignal): Promise<AttackResult> {
    const known = this.prepared?.request.source === source ? this.prepared : undefined;
    if (known && sameGoal(known.request.options, request.options)) return known.start;
    const options = { ...goalOf(request.options), epsilon: 0, details: true, signal };
    const start = await request.model.attack(known?.start.original ?? source, options);
    signal.throwIfAborted();
    this.prepared = { request, start };
    return start;
  }

  private recorder(steps: AttackStep[], signal: AbortSignal) {
    let stride = 1;
    let count = 0;
    let painting = false;
    return ({ perturbation: _, ...step }: AttackStep) => {
      if (signal.aborted) return;
      this.step = step;
      if (count++ % stride === 0) steps.push(step);
      if (steps.length > KEPT_STEPS) {
        steps.splice(0, steps.length, ...steps.filter((_, place) => place % 2 === 0));
        stride *= 2;
      }
      // Steps can come faster than the screen shows them.
      if (painting) return;
      painting = true;
      requestAnimationFrame(() => {
        painting = false;
        this.host.requestUpdate();
      });
    };
  }

  private finish(request: AttackRequest, result: AttackResult): void {
    this.result = result;
    this.answered = request;
    this.step = this.held = undefined;
    this.onResult?.(result);
  }
}
