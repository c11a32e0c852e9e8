import type { ReactiveControllerHost } from "lit";
import { Awake } from "./awake.ts";
import { messageOf } from "./format.ts";
import { type Job, Newest } from "./newest.ts";

/** An element's background work. The newest job wins, and it is put off while nobody would see its outcome. */
export class Work {
  /** Why the last job failed. */
  error?: string;
  private unfinished?: Job;
  private awake: Awake;
  private jobs = new Newest((error) => {
    this.error = messageOf(error);
    this.onError?.(error);
    this.host.requestUpdate();
  });

  constructor(
    private host: ReactiveControllerHost & Element,
    private onError?: (error: unknown) => void,
  ) {
    this.awake = new Awake(host, (awake) => {
      if (!awake) this.jobs.stop();
      else if (this.unfinished) this.follow(this.unfinished);
    });
  }

  get busy(): boolean {
    return this.unfinished !== undefined;
  }

  /** Runs `job` once the running one has finished. */
  follow(job: Job): void {
    this.unfinished = job;
    this.error = undefined;
    this.host.requestUpdate();
    if (!this.awake.value) return;
    this.jobs.follow(async (signal) => {
      try {
        this.error = undefined;
        await job(signal);
      } finally {
        if (this.unfinished === job && !signal.aborted) this.unfinished = undefined;
        this.host.requestUpdate();
      }
    });
  }

  /** Aborts the running job for `job`. */
  replace(job: Job): void {
    this.jobs.stop();
    this.follow(job);
  }

  stop(): void {
    this.jobs.stop();
    this.unfinished = undefined;
    this.error = undefined;
    this.host.requestUpdate();
  }
}
