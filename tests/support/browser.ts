// Chromium for tests and benchmarks.
import { existsSync } from "node:fs";
import { type Browser, chromium, type LaunchOptions } from "playwright-core";
import { findProgram, run } from "../../wasm/toolchain/host.ts";

export { type ServeOptions, type Server, serve } from "./browser-server.ts";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

function findChromium(): string | undefined {
  const applications = ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", chromium.executablePath()];
  return (
    process.env.CHROMIUM ||
    findProgram("chromium", "chromium-browser", "google-chrome") ||
    applications.find(existsSync)
  );
}

/** The path of Chromium, which is installed first when it is missing. */
export function ensureChromium(): string {
  if (!findChromium()) {
    if (process.getuid?.() === 0 && findProgram("apt-get")) {
      const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
      run("apt-get", ["-qq", "update"]);
      run("apt-get", ["-qq", "install", "--no-install-recommends", "chromium", "fonts-dejavu-core"], { env });
    } else {
      run(process.execPath, ["node_modules/playwright-core/cli.js", "install", "--no-shell", "chromium"]);
    }
  }
  const path = findChromium();
  if (!path) throw new Error("The browser tests need Chromium. Install it, or set CHROMIUM to its path.");
  return path;
}

/** Starts a headless Chromium. `args` are added to its command line. */
export const launchBrowser = (options: LaunchOptions = {}): Promise<Browser> =>
  chromium.launch({ executablePath: ensureChromium(), ...options, args: [...QUIET, ...(options.args ?? [])] });
