import type { Section } from "../harness/bench.ts";
import { everyRatio, times } from "../harness/report.ts";
import type * as Calls from "../page/calls.ts";

export default {
  title: "An attack of 20 steps, less its two checks, over 20 `gradient` calls",
  order: 10,
  async run(bench) {
    const rows = await bench.page<typeof Calls>("calls").iterations(bench.options.budgetMs / 2);
    const worst = new Map(rows.map(({ method, mnist, imagenet }) => [method, Math.max(mnist, imagenet)]));
    return {
      verdicts: everyRatio("n steps of an attack", "≤ 1.1 × n gradients, plus checks", worst, (ratio) => ratio <= 1.1),
      details: rows.map(({ method, mnist, imagenet }) => ({
        Attack: method,
        "`mnist`": times(mnist),
        "`imagenet`": times(imagenet),
      })),
    };
  },
} satisfies Section;
