import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../../wasm/toolchain/host.ts";
import { timeCalls } from "../calls/time-calls.ts";
import type { Section } from "../harness/bench.ts";
import { figure, times } from "../harness/report.ts";
import type * as Calls from "../page/calls.ts";

/** 1.2 and 12 megapixels. */
const PHOTO_WIDTHS = [1265, 4000];
/** There are about 180 cases, so each gets this share of the budget. */
const BUDGET_SHARE = 0.1;
/** Ten times the work may cost a little over ten times the time, since it no longer fits in the caches. */
const GROWTH_LIMIT = 15;

const built = (file: string) => import(pathToFileURL(join(root, "dist", file)).href);

export default {
  title: "Every other call (ms). Unless the row says otherwise, small is `mnist` and large is `imagenet`",
  order: 11,
  async run(bench) {
    const page = bench.page<typeof Calls>("calls");
    const photos = [];
    for (const width of PHOTO_WIDTHS) {
      const jpeg = await page.enlargedPhoto(width);
      photos.push(bench.file(`photo-${width}.jpg`, () => jpeg));
    }
    const budgetMs = BUDGET_SHARE * bench.options.budgetMs;
    const node = {
      library: await built("index.js"),
      bundled: async (name: string) => (await built(`models/${name}.js`)).default,
      read: (path: string) => readFile(join(root, path)),
    };
    const hosts = {
      Chromium: await page.inBrowser("main", photos, budgetMs),
      Worker: await page.inBrowser("worker", photos, budgetMs),
      Node: await timeCalls(node, photos, budgetMs),
    };

    const rows: Record<string, Record<string, string>> = {};
    let worst = { growth: 0, where: "" };
    for (const [host, { byModel, tenfold }] of Object.entries(hosts)) {
      for (const [Call, [small, large]] of Object.entries({ ...byModel, ...tenfold })) {
        rows[Call] = { Call, ...rows[Call], [`${host}, small`]: figure(small), [`${host}, large`]: figure(large) };
      }
      for (const [call, [small, large]] of Object.entries(tenfold)) {
        if (large / small > worst.growth) worst = { growth: large / small, where: `${call}, ${host}` };
      }
    }
    const verdict = {
      what: "Ten times the work",
      target: `≤ ${GROWTH_LIMIT}× the time`,
      measured: `at most ${times(worst.growth)} (${worst.where})`,
      met: worst.growth <= GROWTH_LIMIT,
    };
    return { verdicts: [verdict], details: Object.values(rows) };
  },
} satisfies Section;
