// Runs each ```js block of the manual against the installed package. docs/building.md gives the rules.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage, encodePng } from "fgsm-wasm";
import { lexer, type Tokens, walkTokens } from "marked";
import { expect, test } from "vitest";
import mnistIndex from "../../models/samples/mnist.json";
import { cutSheet } from "../../models/samples/sheet.ts";
import { root } from "../../wasm/toolchain/host.ts";
import { moduleScript, writePage } from "./page-file.ts";
import { installed, newProject, reportAt, serveForTest, tool, useBrowser } from "./project.ts";
import { runIn } from "./user.ts";

const newPage = useBrowser();
const samples = join(root, "models/samples");
const sheet = cutSheet(await decodeImage(readFileSync(join(samples, "mnist.png"))), mnistIndex);
const digit = await encodePng(sheet.test[0]!.image);

function examplesIn(page: string) {
  const examples: { page: string; number: number; code: string; html: string }[] = [];
  let html = "";
  walkTokens(lexer(readFileSync(join(root, page), "utf8")), (token) => {
    if (token.type !== "code") return;
    const { lang, text } = token as Tokens.Code;
    if (lang === "html") html = text.replace(/<script[\s\S]*?<\/script>/g, "");
    if (lang === "js") examples.push({ page, number: examples.length + 1, code: text, html });
  });
  return examples;
}

const pages = readdirSync(join(root, "docs")).filter((file) => file.endsWith(".md"));
const examples = ["README.md", ...pages.map((file) => `docs/${file}`)].flatMap(examplesIn);

function projectWith(code: string): string {
  const project = newProject();
  cpSync(samples, join(project, "models/samples"), { recursive: true });
  cpSync(join(root, "models/mnist/model.onnx"), join(project, "model.onnx"));
  symlinkSync(join(installed, ".."), join(project, "node_modules"));
  writeFileSync(join(project, "digit.png"), digit);
  writeFileSync(join(project, "example.js"), code);
  return project;
}

const needsPage = ({ code }: { code: string }) => /\bdocument\./.test(code);

test("the README has an example that runs in Node", () => {
  expect(examples.some((example) => example.page === "README.md" && !needsPage(example))).toBe(true);
});

test.each(examples.filter((example) => !needsPage(example)))(
  "$page: example $number runs in Node",
  async ({ code }) => {
    await expect(runIn(projectWith(code), process.execPath, "example.js")).resolves.not.toMatch(
      /\bundefined\b|\bNaN\b/,
    );
  },
);

test.each(examples.filter(needsPage))("$page: example $number runs in a page", async ({ code, html }) => {
  const project = projectWith(code);
  writeFileSync(
    join(project, "run.js"),
    `import "fgsm-wasm/embed";
     import { report } from "./report.js";
     report(import("./example.js").then(() => "finished"));`,
  );
  await runIn(project, tool("esbuild"), "run.js", "--bundle", "--format=esm", "--splitting", "--outdir=dist");
  writePage(project, html + moduleScript("dist/run.js"));
  expect(await reportAt(await newPage(), (await serveForTest(project)).url)).toBe("finished");
});
