// npm run bench [-- --sections a,b --workloads a,b --budget MS]: prints the figures as Markdown. See README.md.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parse } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Bench, type Section } from "./harness/bench.ts";
import { markdownTable, type Verdict } from "./harness/report.ts";

const { values: flags } = parseArgs({
  options: { sections: { type: "string" }, workloads: { type: "string" }, budget: { type: "string", default: "1000" } },
});
const budgetMs = Number(flags.budget);
if (!(budgetMs > 0)) throw new Error(`--budget: expected milliseconds, got "${flags.budget}"`);

const known = readdirSync(new URL("sections", import.meta.url)).map((file) => parse(file).name);
const sections = await Promise.all(
  (flags.sections?.split(",") ?? known).map(async (name) => {
    if (!known.includes(name)) throw new Error(`--sections: expected any of ${known.join(", ")}, got "${name}"`);
    return (await import(`./sections/${name}.ts`)).default as Section;
  }),
);

/** A page that never answers fails its section, and the run goes on. */
async function deadline(): Promise<never> {
  const seconds = 300 * Math.max(1, budgetMs / 1000);
  await setTimeout(1000 * seconds, undefined, { ref: false });
  throw new Error(`The section did not finish in ${seconds} s`);
}

const bench = await Bench.start({ budgetMs, workloads: flags.workloads?.split(",") });
const machine = `${cpus().length} cores of ${cpus()[0]?.model}`;
console.log(
  `Chromium ${bench.browser.version()} and Node ${process.version} on ${machine}. No GPU back end was measured.`,
);

const verdicts: Verdict[] = [];
for (const section of sections.sort((a, b) => a.order - b.order)) {
  const start = performance.now();
  try {
    const report = await Promise.race([section.run(bench), deadline()]);
    verdicts.push(...report.verdicts);
    if (report.details.length > 0) console.log(`\n### ${section.title}\n\n${markdownTable(report.details)}`);
  } catch (error) {
    console.error(error);
    verdicts.push({ what: section.title, target: "runs, with the right outputs", measured: "failed", met: false });
    process.exitCode = 1;
  }
  console.error(`(${Math.round((performance.now() - start) / 1000)} s)`);
}
await bench.close();

const rows = verdicts.map(({ what, target, measured, met }) => ({
  What: what,
  Target: target,
  Measured: measured,
  Verdict: met ? "met" : "**missed**",
}));
if (rows.length > 0) console.log(`\n### Targets\n\n${markdownTable(rows)}`);
