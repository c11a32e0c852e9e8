// The most arithmetic that one core does on wasm's 128-bit vectors: independent fused multiply-adds, in registers.
import startWabt from "wabt";
import type * as Peak from "../page/peak.ts";
import type { Bench } from "./bench.ts";

/** Enough chains to hide the latency, and few enough for x86's 16 registers. */
const SUMS = Array.from({ length: 12 }, (_, index) => `$sum${index}`);
const ROUNDS = 5_000_000;
const FLOPS_PER_MULTIPLY_ADD = 2 * 4;

const each = (line: (sum: string, index: number) => string) => SUMS.map(line).join("\n");

const SOURCE = `(module (func (export "spin") (param $rounds i32) (result f32) (local $x v128)
  ${each((sum) => `(local ${sum} v128)`)}
  (local.set $x (f32x4.splat (f32.convert_i32_s (local.get $rounds))))
  ${each((sum, index) => `(local.set ${sum} (f32x4.splat (f32.const ${index})))`)}
  (loop $round
    ${each((sum) => `(local.set ${sum} (f32x4.relaxed_madd (local.get $x) (local.get $x) (local.get ${sum})))`)}
    (br_if $round (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1)))))
  ${each((sum) => `(local.set $x (f32x4.add (local.get $x) (local.get ${sum})))`)}
  (f32x4.extract_lane 0 (local.get $x))))`;

export async function peakGflops(bench: Bench): Promise<number> {
  const { buffer } = (await startWabt()).parseWat("peak.wat", SOURCE, { relaxed_simd: true }).toBinary({});
  const ms = await bench.page<typeof Peak>("peak").fastestSpin(
    bench.file("peak.wasm", () => buffer),
    ROUNDS,
  );
  return (ROUNDS * SUMS.length * FLOPS_PER_MULTIPLY_ADD) / ms / 1e6;
}
