// Workloads by name. "resnet18@64" is ResNet-18 on a 64×64 image; any family takes any size.
import { Builder } from "./builder.ts";
import * as families from "./families.ts";
import * as five from "./five.ts";
import type { Layer, Network, Shape } from "./network.ts";

/** What every timed FGSM step uses. */
export const EPSILON = 8 / 255;
export const LABEL = 3;

export const SMALL = ["tiny", "mnist"];
export const LARGE = ["mobilenetv2", "squeezenet", "resnet18"];
export const FIVE = [...SMALL, ...LARGE];
export const OTHERS = [
  ...["mobilenetv3", "efficientnet", "densenet", "shufflenet", "regnet", "vgg"],
  ...["mobilenetv2@96", "mobilenetv2@321", "squeezenet@127", "resnet18@64", "resnet18@160"],
];

const FAMILIES: Record<string, (net: Builder) => Layer> = { ...five, ...families };

export function imageShape(workload: string): Shape {
  const [family, size] = workload.split("@");
  const digits = SMALL.includes(family!);
  return { channels: digits ? 1 : 3, size: Number(size ?? (digits ? 28 : 224)) };
}

export function buildNetwork(workload: string): Network {
  const family = workload.split("@")[0]!;
  const build = FAMILIES[family];
  if (!build) throw new Error(`Expected one of ${Object.keys(FAMILIES).join(", ")}, got "${family}"`);
  const net = new Builder(imageShape(workload), family in five ? "same" : "centred");
  return net.finish(build(net));
}
