// What the lab offers, in the order and the words of its menus.
import type { Defence, ImageSize, Method, Norm } from "fgsm-wasm";
import type { BundledName } from "./models.ts";
import type { SheetName } from "./sheets.ts";

export interface ModelEntry {
  title: string;
  samples: "photos" | SheetName;
  /** The L∞ epsilon to open on, and the slider's end, in 8-bit levels. */
  levels: number;
  maxLevels: number;
}

export const MODELS: Record<BundledName, ModelEntry> = {
  imagenet: { title: "Photos (ImageNet)", samples: "photos", levels: 2, maxLevels: 16 },
  cifar10: { title: "Tiny photos (CIFAR-10)", samples: "cifar10", levels: 4, maxLevels: 32 },
  mnist: { title: "Digits (MNIST)", samples: "mnist", levels: 64, maxLevels: 128 },
  "mnist-robust": { title: "Digits, robust (MNIST)", samples: "mnist", levels: 64, maxLevels: 128 },
};

/** The bundled model whose samples and range of epsilon suit a model with this input. */
export function mostAlike({ width, channels }: ImageSize): BundledName {
  if (width > 32) return "imagenet";
  return channels === 1 ? "mnist" : "cifar10";
}

/** The epsilon to open on, and the slider's end. */
export function epsilonRange({ levels, maxLevels }: ModelEntry, norm: Norm, input?: ImageSize) {
  if (norm === "linf" || !input) return { initial: levels / 255, max: maxLevels / 255 };
  // The L∞ box's corners lie ε·√n away. An L2 attack spends its length better, and needs about half.
  const max = Math.ceil(((maxLevels / 255) * Math.sqrt(input.width * input.height * input.channels)) / 2);
  return { initial: (max * Math.round((100 * levels) / maxLevels)) / 100, max };
}

export interface MethodEntry {
  title: string;
  about: string;
  /** The first is the default. */
  norms: Norm[];
  /** It finds its own size, so it takes no epsilon. */
  minimal?: true;
  oneStep?: true;
  random?: true;
}

const BOTH: Norm[] = ["linf", "l2"];

export const METHODS: Record<Method, MethodEntry> = {
  fgsm: { title: "FGSM", about: "One step of size ε along the loss's gradient.", norms: BOTH, oneStep: true },
  ifgsm: { title: "Iterative FGSM", about: "Several small steps, each with a fresh gradient.", norms: BOTH },
  pgd: { title: "PGD", about: "Small steps from a random start, kept within ε.", norms: BOTH, random: true },
  mifgsm: { title: "Momentum FGSM", about: "Small steps that remember earlier gradients.", norms: BOTH },
  apgd: { title: "Auto-PGD", about: "PGD that tunes its own step size.", norms: BOTH, random: true },
  square: {
    title: "Square",
    about: "Tries random squares and keeps those that help. It needs no gradient, but thousands of tries.",
    norms: ["linf"],
    random: true,
  },
  noise: {
    title: "Random noise",
    about: "The control: a change of the same size in a random direction.",
    norms: BOTH,
    oneStep: true,
    random: true,
  },
  deepfool: {
    title: "DeepFool",
    about: "Walks to the nearest boundary between classes.",
    norms: ["l2", "linf"],
    minimal: true,
  },
  cw: {
    title: "Carlini-Wagner",
    about: "A slow search for the shortest change that fools.",
    norms: ["l2"],
    minimal: true,
  },
  jsma: { title: "JSMA", about: "Changes as few pixels as it can, each by a lot.", norms: ["linf"], minimal: true },
};

export interface DefenceEntry {
  title: string;
  /** The option that sets its strength, and that option's name on the page. */
  option: string;
  unit: string;
  range: { min: number; max: number; step: number; initial: number };
}

export const DEFENCES: Record<Defence["type"], DefenceEntry> = {
  jpeg: {
    title: "JPEG compression",
    option: "quality",
    unit: "Quality",
    range: { min: 5, max: 95, step: 5, initial: 30 },
  },
  "bit-depth": {
    title: "Fewer bits",
    option: "bits",
    unit: "Bits per channel",
    range: { min: 1, max: 7, step: 1, initial: 3 },
  },
  median: {
    title: "Median filter",
    option: "size",
    unit: "Window, in pixels",
    range: { min: 3, max: 7, step: 2, initial: 3 },
  },
  blur: { title: "Blur", option: "sigma", unit: "σ, in pixels", range: { min: 0.25, max: 4, step: 0.25, initial: 1 } },
};

export const PANELS = {
  closer: { title: "Look closer", about: "Flip between the two, zoom to pixels, see the gradient" },
  defences: { title: "Try a defence", about: "Filter the picture first, then attack through the filter" },
  robust: { title: "Plain against robust", about: "The same attack on a model trained to resist it" },
  accuracy: { title: "Many pictures", about: "Accuracy against ε, over the samples or your own folder" },
};

export type PanelName = keyof typeof PANELS;

export const namesOf = <Name extends string>(table: Record<Name, unknown>) => Object.keys(table) as Name[];
