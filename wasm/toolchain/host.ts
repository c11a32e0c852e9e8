// The machine that builds: its folders, its programs and its system packages.
import { type ExecFileSyncOptions, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Shared by every clone, so that only the first one waits for downloads. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fgsm-wasm");

export const findProgram = (...names: string[]): string | undefined =>
  names.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);

/** Shows the program's output on stderr, which leaves stdout to `npm pack --json`. */
export function run(program: string, args: string[], options: ExecFileSyncOptions = {}): void {
  execFileSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
}

export const outputOf = (program: string, args: string[], options: ExecFileSyncOptions = {}): string =>
  execFileSync(program, args, { cwd: root, stdio: ["ignore", "pipe", 2], ...options, encoding: "utf8" });

export const pathWith = (...folders: string[]): string => [...folders, process.env.PATH].join(delimiter);

export const sha256 = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex");

/** Fills a folder of the cache once. An interrupted attempt is started again from nothing. */
export function cached(name: string, fill: (folder: string) => void): string {
  const folder = join(cache, name);
  const stamp = join(folder, ".complete");
  if (!existsSync(stamp)) {
    console.error(`Installing ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    fill(folder);
    writeFileSync(stamp, "");
  }
  return folder;
}

/** Keeps the file's time stamp when nothing changed, so that later steps can be skipped. */
export function writeIfChanged(path: string, text: string): void {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
