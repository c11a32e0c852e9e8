import { checkObject, integer, number, oneOf } from "../checks.ts";
import { invalidOption } from "../errors.ts";
import { type ImageSource, type Resolution, sizeOf } from "../images/image.ts";
import type { LoadedModel } from "../loaded-model.ts";
import type { Defence, Defended } from "./types.ts";

/** In the order of `DefenceType` in wasm/defences/defence.h. */
const TYPES = ["jpeg", "bit-depth", "median", "blur"] as const;

/** A checked defence, as the bindings read it. */
export interface Filter {
  type: number;
  strength: number;
}

function strengthOf(defence: Defence): number {
  switch (defence.type) {
    case "jpeg":
      return integer("defence.quality", defence.quality, 1, 100) ?? 75;
    case "bit-depth":
      return integer("defence.bits", defence.bits, 1, 8) ?? 4;
    case "median":
      return oneOf("defence.size", defence.size, [3, 5, 7]) ?? 3;
    case "blur":
      return number("defence.sigma", defence.sigma, 0.1, 16) ?? 1;
    default:
      throw invalidOption("defence.type", `one of "${TYPES.join('", "')}"`, (defence as { type: unknown }).type);
  }
}

export function filterOf(defence: Defence): Filter {
  checkObject("defence", defence, '{ type: "jpeg", quality: 75 }');
  return { type: TYPES.indexOf(defence.type), strength: strengthOf(defence) };
}

export async function defend(
  model: LoadedModel,
  source: ImageSource,
  defence: Defence,
  options: { resolution?: Resolution } = {},
): Promise<Defended> {
  const filter = filterOf(defence);
  checkObject("options", options, '{ resolution: "source" }');
  return model.withImage(source, options, (original) => {
    const image = {
      ...original,
      data: model.runtime.call((wasm) => wasm.defend(original.data, sizeOf(original), filter)),
    };
    const { data } = model.fit(image);
    return { image, prediction: model.predict(model.runtime.call(() => model.handle.logits(data))) };
  });
}
