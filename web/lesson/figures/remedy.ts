import type { Trainer, TrainingProgress, TrainOptions } from "fgsm-wasm/training";
import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { percentAxis, type Series } from "../../parts/line-chart.ts";
import { loadSheet } from "../../parts/sheets.ts";
import { PAPER_EPSILON, underAttack } from "../parts/digits.ts";
import { borrow, newTrainer } from "../parts/learner.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { share } from "../parts/numbers.ts";
import { gallery, type Judged } from "../parts/pictures.ts";
import { figureStyles } from "../parts/styles.ts";

interface Round {
  /** The button that starts it, and what is said beside that button. */
  action: string;
  prompt: string;
  name: string;
  options: TrainOptions & { steps: number };
}

/** Each carries on from the weights of the one before. */
const ROUNDS: Round[] = [
  {
    action: "Train, then attack",
    prompt: "The network starts from random weights.",
    name: "Plain",
    options: { steps: 400 },
  },
  {
    action: "Train against FGSM, then attack again",
    prompt: "Now for the remedy.",
    name: "Against FGSM",
    options: { steps: 560, adversarial: { method: "fgsm", epsilon: PAPER_EPSILON } },
  },
  {
    action: "Train against PGD, then attack again",
    prompt: "Compare the last two columns. The next round is the slowest.",
    name: "Against PGD",
    options: { steps: 880, adversarial: { method: "pgd", steps: 4, epsilon: PAPER_EPSILON } },
  },
];

const stepsBefore = (round: number) => ROUNDS.slice(0, round).reduce((sum, { options }) => sum + options.steps, 0);

const SHOWN = 8;
/** Each round is interrupted this many times for a check on a few test digits, and ends with an exam on more. */
const CHECKS = 8;
const CHECK_DIGITS = 100;
const EXAM_DIGITS = 300;
const ATTACKS = [{ method: "fgsm" }, { method: "pgd", steps: 20 }] as const;
const COLUMNS: [title: string, legend: string, colour: Series["colour"]][] = [
  ["Clean", "Clean digits", "clean"],
  ["FGSM", "Under FGSM", "adversarial"],
  ["PGD", "Under PGD", "third"],
];

/** Train, attack, train adversarially, attack again. It starts only when asked to. */
@element("fgsm-remedy-figure")
export class RemedyFigure extends LiveFigure {
  static override styles = [
    figureStyles,
    css`
      progress { flex: 1; min-width: 5rem; }
      td, th + th { text-align: right; }
      td, caption { font-weight: 600; }
      caption { font-size: 0.9375rem; text-align: left; }
    `,
  ];

  @state() private running?: Round;
  @state() private step = 0;
  @state() private checks: { step: number; accuracies: number[] }[] = [];
  @state() private attacked?: Judged[];
  /** The accuracies after each finished round. */
  @state() private exams: number[][] = [];
  private trainer?: Promise<Trainer>;

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.reset();
  }

  protected async compute(signal: AbortSignal) {
    try {
      if (this.running) await this.run(this.running, signal);
      this.running = undefined;
    } catch (error) {
      // Whoever aborted the round has reset the figure, and may have started another.
      if (!signal.aborted) this.reset();
      throw error;
    }
  }

  private async run({ options }: Round, signal: AbortSignal): Promise<void> {
    const { train, test } = await loadSheet("mnist");
    signal.throwIfAborted();
    this.trainer ??= newTrainer({ architecture: "cnn" });
    const trainer = await this.trainer;
    const start = this.step;

    /** Attacks the weights as they are now. Gives the accuracy for each of the columns. */
    const attack = (digits: number) =>
      borrow(trainer.model(), async (model) => {
        const settings = { method: ATTACKS, epsilons: [0, PAPER_EPSILON], signal };
        const [clean, full] = await model.evaluate(this.whileAwake(test.slice(0, digits)), settings);
        const attacked = await underAttack(model, test.slice(0, SHOWN), PAPER_EPSILON);
        signal.throwIfAborted();
        this.attacked = attacked;
        return [clean, ...(full?.attacks ?? [])].map((count) => (count?.correct ?? 0) / digits);
      });
    const onStep = async ({ step }: Pick<TrainingProgress, "step">) => {
      signal.throwIfAborted();
      if (step % 10 === 0) this.step = start + step;
      if (step % (options.steps / CHECKS) === 0) {
        const accuracies = await attack(CHECK_DIGITS);
        this.checks = [...this.checks, { step: start + step, accuracies }];
      }
      await this.awake.until();
    };

    if (start === 0) await onStep({ step: 0 });
    await trainer.train(train, { ...options, signal, onStep });
    const exam = await attack(EXAM_DIGITS);
    this.exams = [...this.exams, exam];
  }

  private reset(): void {
    // A trainer that failed to start has been reported, and holds nothing.
    this.trainer?.then((trainer) => trainer.dispose()).catch(() => {});
    this.trainer = this.running = undefined;
    this.step = 0;
    this.checks = [];
    this.exams = [];
    this.attacked = undefined;
  }

  /** One button serves every stage, so that it keeps the keyboard's focus. */
  private press(): void {
    const next = ROUNDS[this.exams.length];
    if (next && !this.running) {
      this.running = next;
    } else {
      this.interrupt();
      this.reset();
    }
    this.refresh();
  }

  protected draw() {
    const done = this.exams.length;
    const next = ROUNDS[done];
    const end = stepsBefore(done + 1);
    const doing = this.step < end ? "Training…" : "Attacking…";
    const series = COLUMNS.map(
      ([, name, colour], column): Series => ({
        name,
        colour,
        points: this.checks.map(({ step, accuracies }) => [step, accuracies[column] as number]),
      }),
    );
    const rows = ROUNDS.map(({ name }, round) => {
      const cells = this.exams[round]?.map(share) ?? COLUMNS.map(() => "–");
      return html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
    });
    return html`
      <div class="row">
        <button class=${next && !this.running ? "primary" : ""} @click=${this.press}>
          ${this.running ? "Cancel" : (next?.action ?? "Start again")}
        </button>
        <span class="muted" aria-live="polite">${this.running ? doing : (next?.prompt ?? "Done.")}</span>
        ${this.running ? html`<progress aria-label="Training" value=${this.step - stepsBefore(done)} max=${this.running.options.steps}></progress>` : nothing}
      </div>
      <div class="pair">
        <fgsm-chart height="270" .series=${series} .marks=${[1, 2].map((round) => ({ x: stepsBefore(round), label: "" }))}
          .x=${{ title: "Steps: plain, against FGSM, against PGD", domain: [0, stepsBefore(ROUNDS.length)] }}
          .y=${percentAxis(`Test digits read rightly, of ${CHECK_DIGITS}`)}
          summary="Accuracy during training. The table gives the figures after each round."></fgsm-chart>
        <div class="stack">
          <h4>FGSM against the current weights</h4>
          ${gallery(this.attacked, SHOWN)}
          <table>
            <caption>Accuracy on ${EXAM_DIGITS} test digits</caption>
            <thead><tr><th scope="col">Training</th>${COLUMNS.map(([title]) => html`<th scope="col">${title}</th>`)}</tr></thead>
            <tbody>${rows}</tbody>
          </table>
        </div>
      </div>`;
  }
}
