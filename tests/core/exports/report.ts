// npx tsx tests/core/exports/report.ts FOLDER [PART-OF-NAME]: compares each export with the framework that wrote it.
import { compare, exportsIn } from "./compare.ts";

const [folder = ".", filter = ""] = process.argv.slice(2);
for (const name of exportsIn(folder).filter((candidate) => candidate.includes(filter))) {
  try {
    const { logits, gradient } = await compare(folder, name);
    const passes = logits < 1e-3 && gradient < 1e-3;
    if (!passes) process.exitCode = 1;
    console.log(name.padEnd(48), logits.toExponential(1), gradient.toExponential(1), passes ? "" : "FAILED");
  } catch (error) {
    process.exitCode = 1;
    console.log(name.padEnd(48), `FAILED: ${error}`);
  }
}
