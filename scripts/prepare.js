// npm runs this before packing and when a project installs fgsm-wasm from git. Both need the package built.
// It also runs after `npm install` in a checkout, where nobody asked for a build.
import { execSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { sep } from "node:path";

const { npm_command: command = "", INIT_CWD: startedIn = "." } = process.env;
const startedHere = (realpathSync(startedIn) + sep).startsWith(realpathSync(".") + sep);
if (!(startedHere && ["install", "ci"].includes(command))) {
  execSync("npm run --silent build:package", { stdio: ["ignore", 2, 2] });
}
