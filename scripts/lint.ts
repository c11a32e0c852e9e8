// npm run lint   [-- tool… path…]  checks; without arguments, every tool on every file.
// npm run format [-- path…]        rewrites.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import pLimit from "p-limit";
import { buildFolder } from "../wasm/toolchain/compile.ts";
import { toolchainEnvironment } from "../wasm/toolchain/emscripten.ts";
import { cached, outputOf, root, run, sha256 } from "../wasm/toolchain/host.ts";

const { values, positionals } = parseArgs({
  options: { fix: { type: "boolean", default: false } },
  allowPositionals: true,
});

function pythonTool(name: string): string {
  const list = join(root, "scripts/linters.txt");
  const environment = cached(`linters-${sha256(readFileSync(list)).slice(0, 8)}`, (folder) => {
    run("python3", ["-m", "venv", folder]);
    run(join(folder, "bin/pip"), ["install", "--quiet", "--disable-pip-version-check", "-r", list]);
  });
  return join(environment, "bin", name);
}

const nodeTool = (script: string, args: string[]) => run(process.execPath, [join("node_modules", script), ...args]);

/** The units that the build compiles these files in. A file outside the build is its own unit. */
function unitsOf(files: string[]): string[] {
  const commands: { file: string }[] = JSON.parse(
    readFileSync(join(buildFolder("fixed"), "compile_commands.json"), "utf8"),
  );
  const units = commands.map(({ file }) => ({ file, text: readFileSync(file, "utf8") }));
  return [...new Set(files.map((file) => units.find(({ text }) => text.includes(`/${file}"`))?.file ?? file))];
}

async function clangTidy(files: string[]): Promise<void> {
  // The compile commands name em++, which adds the target and its headers by itself.
  const flags = outputOf("em++", ["--cflags", "-fwasm-exceptions"], { env: toolchainEnvironment() })
    .trim()
    .split(/\s+/);
  const args = ["--quiet", "-p", buildFolder("fixed"), ...flags.map((flag) => `--extra-arg-before=${flag}`)];
  const program = pythonTool("clang-tidy");
  const findings = await pLimit(availableParallelism()).map(unitsOf(files), (file) =>
    promisify(execFile)(program, [...args, file], { cwd: root }).then(
      () => "",
      (error: { stdout: string; message: string }) => error.stdout || error.message,
    ),
  );
  if (findings.some(Boolean)) throw new Error(findings.join(""));
}

type Step = (files: string[]) => void | Promise<void>;

const TOOLS: Record<string, { files: RegExp; check: Step; fix?: Step }> = {
  biome: {
    files: /\.(ts|js|mjs|json|css|html)$/,
    check: (files) => nodeTool("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings", "--colors=off", ...files]),
    fix: (files) => nodeTool("@biomejs/biome/bin/biome", ["check", "--write", ...files]),
  },
  tsc: { files: /\.ts$/, check: () => nodeTool("typescript/bin/tsc", []) },
  ruff: {
    files: /\.py$/,
    check(files) {
      run(pythonTool("ruff"), ["check", "--quiet", ...files]);
      run(pythonTool("ruff"), ["format", "--quiet", "--check", ...files]);
    },
    fix(files) {
      run(pythonTool("ruff"), ["check", "--quiet", "--fix-only", ...files]);
      run(pythonTool("ruff"), ["format", "--quiet", ...files]);
    },
  },
  mypy: { files: /^(?!tests\/).*\.py$/, check: (files) => run(pythonTool("mypy"), files) },
  "clang-format": {
    files: /\.(c|cpp|h)$/,
    check: (files) => run(pythonTool("clang-format"), ["--dry-run", "--Werror", ...files]),
    fix: (files) => run(pythonTool("clang-format"), ["-i", ...files]),
  },
  // The fuzzer in tests/ is a native program, with no compile commands here.
  "clang-tidy": { files: /^wasm\/.*\.cpp$/, check: clangTidy },
};

const named = positionals.filter((word) => word in TOOLS);
const paths = positionals.filter((word) => !(word in TOOLS));
const files = outputOf("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...paths])
  .split("\0")
  .filter((file) => file && existsSync(join(root, file)));
if (files.length === 0) throw new Error(`Expected a path or any of ${Object.keys(TOOLS).join(", ")}, got ${paths}`);

for (const [name, tool] of Object.entries(TOOLS)) {
  const step = values.fix ? tool.fix : tool.check;
  const matching = files.filter((file) => tool.files.test(file));
  if (!step || matching.length === 0 || (named.length > 0 && !named.includes(name))) continue;
  try {
    await step(matching);
    console.error(`${name}: passed`);
  } catch (error) {
    // A program that exited with a status has already said why.
    if (!(error instanceof Error && "status" in error && error.status)) console.error(`${error}`);
    console.error(`${name}: FAILED`);
    process.exitCode = 1;
  }
}
