interface Builtins {
  "fs/promises": typeof import("node:fs/promises");
  url: typeof import("node:url");
  worker_threads: typeof import("node:worker_threads");
}

/** One of Node's modules, or nothing in a browser. An `import` would send bundlers looking for it. */
export const nodeModule = <Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined =>
  globalThis.process?.getBuiltinModule?.(name) as Builtins[Name] | undefined;
