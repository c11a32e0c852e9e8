import type { LoadedModel } from "../loaded-model.ts";
import { attack } from "./attack.ts";
import { defend } from "./defence.ts";
import { evaluate } from "./evaluate.ts";
import { sweep } from "./sweep.ts";
import type { AttackMethods } from "./types.ts";

export const attackMethods = (model: LoadedModel): AttackMethods => ({
  attack: (image, options) => attack(model, image, options),
  sweep: (image, options) => sweep(model, image, options),
  evaluate: (examples, options) => evaluate(model, examples, options),
  defend: (image, defence, options) => defend(model, image, defence, options),
});
