import { timeOnce } from "../harness/timing.ts";
import { fetchBytes } from "./peers/peer.ts";

/** The best of many runs of the module's `spin(rounds)`, in milliseconds. The first runs are not yet optimised. */
export async function fastestSpin(url: string, rounds: number): Promise<number> {
  const { instance } = await WebAssembly.instantiate(await fetchBytes(url));
  const spin = instance.exports.spin as (rounds: number) => number;
  let fastest = Number.POSITIVE_INFINITY;
  for (let run = 0; run < 50; run++) fastest = Math.min(fastest, await timeOnce(() => spin(rounds)));
  return fastest;
}
