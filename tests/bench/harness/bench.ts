import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, JSHandle } from "playwright-core";
import { build } from "vite";
import { root } from "../../../wasm/toolchain/host.ts";
import { launchBrowser, type Server, serve } from "../../support/browser.ts";
import type { Report } from "./report.ts";
import { type Contender, timeInTurns } from "./timing.ts";

/** The default export of each file in sections/. The file's name selects it on the command line. */
export interface Section {
  title: string;
  /** Sections run and print in this order. */
  order: number;
  /** Throws if an output is wrong. */
  run(bench: Bench): Promise<Report>;
}

export interface BenchOptions {
  /** How long each case is sampled. */
  budgetMs: number;
  /** Narrows or replaces the sections' own lists. */
  workloads?: string[];
}

/** A call of an export of page/<file>.ts. */
export interface PageCall {
  file: string;
  exported: string;
  args: unknown[];
  /** Whether the page is cross-origin isolated. */
  isolated?: boolean;
}

const SCRATCH = "build/bench";
const PEERS = "/tests/bench/node_modules";

/** Libraries reach the page as they are published, not through the harness's bundle. */
const IMPORTS = {
  "fgsm-wasm": "/dist/index.js",
  "fgsm-wasm/worker": "/dist/worker.js",
  "fgsm-wasm/training": "/dist/training.js",
  "onnxruntime-web/wasm": `${PEERS}/onnxruntime-web/dist/ort.wasm.min.mjs`,
  "@litertjs/core": `${PEERS}/@litertjs/core/dist/index.js`,
  "@litertjs/wasm-utils": `${PEERS}/@litertjs/wasm-utils/dist/index.js`,
};

async function buildPage(): Promise<void> {
  const folder = join(root, "tests/bench/page");
  const entry = readdirSync(folder).flatMap((file) => (file.endsWith(".ts") ? join(folder, file) : []));
  await build({
    configFile: false,
    logLevel: "warn",
    build: {
      outDir: join(root, SCRATCH, "page"),
      lib: { entry, formats: ["es"], fileName: (_, name) => `${name}.js` },
      rolldownOptions: { external: Object.keys(IMPORTS) },
    },
  });
  const html = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
  writeFileSync(join(root, SCRATCH, "index.html"), html);
}

/** One Chromium, and the repository served to it with and without cross-origin isolation. */
export class Bench {
  readonly #made = new Map<string, unknown>();

  private constructor(
    readonly options: BenchOptions,
    readonly browser: Browser,
    readonly server: Server,
    readonly isolatedServer: Server,
  ) {}

  static async start(options: BenchOptions): Promise<Bench> {
    rmSync(join(root, SCRATCH), { recursive: true, force: true });
    mkdirSync(join(root, SCRATCH), { recursive: true });
    await buildPage();
    return new Bench(options, await launchBrowser(), await serve(root), await serve(root, { isolated: true }));
  }

  /** Those of `names` that the flags select. */
  select(names: string[]): string[] {
    return names.filter((name) => this.options.workloads?.includes(name) ?? true);
  }

  /** Makes a value once for all sections. */
  once<Value>(key: string, make: () => Value): Value {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as Value;
  }

  /** Writes a file once, and gives its path from the repository's root, which is also its URL. */
  file(name: string, make: () => Uint8Array): string {
    return this.once(name, () => {
      writeFileSync(join(root, SCRATCH, name), make());
      return `/${SCRATCH}/${name}`;
    });
  }

  /** Runs an export of page/<name>.ts in a fresh browser context, with nothing cached or compiled. */
  async #start({ file, exported, args, isolated }: PageCall) {
    const page = await this.browser.newPage();
    await page.goto(`${(isolated ? this.isolatedServer : this.server).url}${SCRATCH}/index.html`);
    const module = await page.evaluateHandle<Record<string, (...args: unknown[]) => unknown>>(
      `import("./page/${file}.js")`,
    );
    const result = await module.evaluateHandle((loaded, job) => loaded[job.exported]!(...job.args), { exported, args });
    return { page, result };
  }

  /** The exports of page/<file>.ts. Each call has a context of its own. */
  page<Module extends object>(file: string): Module {
    return new Proxy({} as Module, {
      get:
        (_, exported: string) =>
        async (...args: unknown[]) => {
          const { page, result } = await this.#start({ file, exported, args });
          return result.evaluate((value) => value).finally(() => page.close());
        },
    });
  }

  /** Times the contenders that the calls return, each in a context of its own, in turns. */
  async race<Output>(calls: PageCall[]): Promise<{ output: Output; ms: number }[]> {
    const started = [];
    try {
      for (const call of calls) started.push(await this.#start(call));
      const contenders = started.map(({ result }) => result as JSHandle<Contender<Output>>);
      const outputs = await Promise.all(contenders.map((contender) => contender.evaluate(({ output }) => output)));
      const times = await timeInTurns(
        contenders.map((contender) => (sliceMs) => contender.evaluate(({ sample }, ms) => sample(ms), sliceMs)),
        this.options.budgetMs,
      );
      return times.map((ms, index) => ({ output: outputs[index] as Output, ms }));
    } finally {
      await Promise.all(started.map(({ page }) => page.close()));
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.browser.close(), this.server.close(), this.isolatedServer.close()]);
  }
}
