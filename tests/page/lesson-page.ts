import type { Page } from "playwright-core";
import type { Series } from "../../web/parts/line-chart.ts";

/** The figures that run a model, in the order of the text. */
export const LIVE = ["gradient", "descent", "tangent", "dimension", "three-seven", "steps", "remedy"] as const;

/** Opens the lesson under the lab's smallest model. */
export const LESSON = "?model=mnist#lesson";

export class Figure {
  readonly root;

  constructor(
    readonly page: Page,
    name: (typeof LIVE)[number] | "best-move" | "max-norm",
  ) {
    this.root = page.locator(`fgsm-${name}-figure`);
  }

  button = (name: string) => this.root.getByRole("button", { name, exact: true });
  slider = (name: string) => this.root.getByRole("slider", { name }).first();

  /** Scrolls to the figure, and waits until it and its parts are up to date. */
  async settled(): Promise<this> {
    await this.root.and(this.page.locator(":defined")).scrollIntoViewIfNeeded();
    await this.root.and(this.page.locator(':not([aria-busy="true"])')).waitFor();
    await this.root.locator('[aria-busy="true"]').waitFor({ state: "detached" });
    return this;
  }

  /** The numbers that the groups of `pattern` catch in the figure's sentences, as a reader would see them. */
  async numbers(pattern: RegExp): Promise<number[]> {
    await this.settled();
    const text = (await this.root.locator(".readout, h4, figcaption, tbody").allInnerTexts())
      .join(" ")
      .replace(/\s+/g, " ");
    const found = pattern.exec(text);
    if (!found) throw new Error(`Expected ${pattern} in: ${text}`);
    return found.slice(1).map((number) => Number(number.replace("−", "-")));
  }

  /** The heights of the points on each of the chart's lines. */
  async lines(): Promise<number[][]> {
    await this.settled();
    return this.linesSoFar();
  }

  linesSoFar(): Promise<number[][]> {
    return this.root
      .locator("fgsm-chart")
      .evaluate((chart) => (Reflect.get(chart, "series") as Series[]).map(({ points }) => points.map(([, y]) => y)));
  }
}
