// Installs the npm dependencies when they are missing or out of date, so that each npm script works in a fresh clone.
// Plain JavaScript, because nothing that runs TypeScript is there yet.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(new URL(path, root), "utf8"));

/** @param {string} name */
function isInstalled(name) {
  const manifest = `node_modules/${name}/package.json`;
  const locked = readJson("package-lock.json").packages[`node_modules/${name}`];
  return existsSync(new URL(manifest, root)) && readJson(manifest).version === locked?.version;
}

const { dependencies, devDependencies } = readJson("package.json");
if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // Unlike `npm ci`, this keeps what is there. `npm pack --dry-run` hands its flag down through the environment.
  const command = "npm install --no-save --include=dev --ignore-scripts --no-dry-run";
  execSync(command, { cwd: root, stdio: ["ignore", 2, 2] });
}
