// Prints the comparison in docs/attacks.md. Run attacks.py first: it leaves the oracles' images in build/oracle/.
import { ALL_DIGITS, CASES, DIGIT_SIZE, mismatches, readFloats, runCase, scores } from "./comparison.ts";
import { loadSmallModel } from "./small-model.ts";

const model = await loadSmallModel();
const only = new RegExp(process.argv[2] ?? "");
const percent = (value: number) => `${value.toFixed(1)}%`;

console.log("| Attack | ε | Oracle | Fooled: ours | Oracle's | Agreement, or median distance (ours / oracle's) |");
console.log("| --- | --- | --- | --- | --- | --- |");
for (const [number, testCase] of CASES.entries()) {
  const { name, oracle, by, options } = testCase;
  if (!only.test(name)) continue;
  const results = await runCase(model, testCase, ALL_DIGITS);
  const { ourRate, theirRate, ourMedian, theirMedian } = scores(testCase, results);
  let note = ourMedian === undefined ? "" : `${by.toUpperCase()} ${+ourMedian.toFixed(3)} / ${+theirMedian.toFixed(3)}`;
  if (by === "values") {
    const counts = mismatches(
      results,
      await readFloats(new URL(`../../../build/oracle/${number}.f32`, import.meta.url)),
    );
    const share = 100 - (100 * counts.reduce((a, b) => a + b)) / (ALL_DIGITS * DIGIT_SIZE);
    note = `${counts.filter((count) => count === 0).length} digits, ${share.toFixed(3)}% of values`;
  }
  console.log(
    `| ${name} | ${options.epsilon ?? ""} | ${oracle} | ${percent(ourRate)} | ${percent(theirRate)} | ${note} |`,
  );
}
model.dispose();
