import type { Example } from "fgsm-wasm";
import { decodeImage } from "fgsm-wasm/worker";

export interface Folder {
  name: string;
  files: { file: File; label: number }[];
  /** Subfolders that name no class of the model. */
  unknown: string[];
  /** Subfolders whose name several classes share. */
  ambiguous: string[];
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
  const names = labels.map(plain);
  const indices = names.map((_, index) => String(index));
  const pictures = files.filter((file) => !file.name.startsWith(".") && file.type.startsWith("image/"));
  const subfolders = new Map<string, File[]>();
  for (const file of pictures) {
    const parent = file.webkitRelativePath.split("/").at(-2) ?? "";
    if (!subfolders.get(parent)?.push(file)) subfolders.set(parent, [file]);
  }

  const folder: Folder = {
    name: files[0]?.webkitRelativePath.split("/")[0] ?? "",
    files: [],
    unknown: [],
    ambiguous: [],
  };
  for (const [parent, inside] of subfolders) {
    const name = plain(parent);
    const keys = names.includes(name) ? names : indices;
    const label = keys.indexOf(name);
    if (label < 0) folder.unknown.push(parent);
    else if (label !== keys.lastIndexOf(name)) folder.ambiguous.push(parent);
    else for (const file of inside) folder.files.push({ file, label });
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
