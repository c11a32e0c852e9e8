import type { Example } from "fgsm-wasm";
import { decodeImage } from "fgsm-wasm/worker";

export interface Folder {
  name: string;
  files: { file: File; label: number }[];
  /** Subfolders that name no class of the model. */
  unknown: string[];
}

/** "Tabby_cat" and "tabby cat" are one name. */
const plain = (name: string) =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

/** Sorts a chosen folder's pictures by class. Each lies in a subfolder named by its label or, failing that, its index. */
export function readFolder(files: File[], labels: readonly string[]): Folder {
  const classes = new Map([...labels.keys()].map((index) => [String(index), index]));
  for (const [index, label] of [...labels.entries()].reverse()) classes.set(plain(label), index);

  const folder: Folder = { name: files[0]?.webkitRelativePath.split("/")[0] ?? "", files: [], unknown: [] };
  for (const file of files) {
    if (file.name.startsWith(".") || !file.type.startsWith("image/")) continue;
    const parent = file.webkitRelativePath.split("/").at(-2) ?? "";
    const label = classes.get(plain(parent));
    if (label !== undefined) folder.files.push({ file, label });
    else if (!folder.unknown.includes(parent)) folder.unknown.push(parent);
  }
  return folder;
}

/** Decodes one picture at a time. A file that cannot be read is passed to `onSkip` and left out. */
export async function* examplesIn({ files }: Folder, onSkip: (file: File) => void): AsyncGenerator<Example> {
  for (const { file, label } of files) {
    const image = await decodeImage(file).catch(() => onSkip(file));
    if (image) yield { image, label };
  }
}
