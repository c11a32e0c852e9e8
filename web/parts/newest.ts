export type Job = (signal: AbortSignal) => Promise<void>;

/** Runs one job at a time. Of the jobs that arrive meanwhile, only the newest is kept. */
export class Newest {
  private waiting?: Job;
  private running?: AbortController;

  /** `onError` hears of every failure except those of an aborted job. */
  constructor(private onError: (error: unknown) => void) {}

  get busy(): boolean {
    return this.running !== undefined;
  }

  /** Lets the running job finish first, so that a dragged slider shows results on the way. */
  follow(job: Job): void {
    this.waiting = job;
    if (!this.running) void this.drain();
  }

  /** Aborts the running job, which must check its signal before it shows anything. */
  replace(job: Job): void {
    this.stop();
    this.follow(job);
  }

  stop(): void {
    this.waiting = undefined;
    this.running?.abort();
  }

  private async drain(): Promise<void> {
    for (let job = this.waiting; job; job = this.waiting) {
      this.waiting = undefined;
      this.running = new AbortController();
      try {
        await job(this.running.signal);
      } catch (error) {
        if (!this.running.signal.aborted) this.onError(error);
      }
    }
    this.running = undefined;
  }
}
