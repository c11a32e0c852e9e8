// Writes build/site/, for any static host, and build/offline.html, which needs none.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { generateSW } from "workbox-build";
import { notices } from "../scripts/notices.ts";
import { offlinePolicy, SITE_POLICY } from "./policy.ts";

const MAX_OFFLINE_BYTES = 20_000_000;

const LICENCES = "licences.txt";
const FONTS = ["@fontsource-variable/inter", "@fontsource-variable/source-serif-4", "@fontsource/stix-two-math"];

const configFile = join(import.meta.dirname, "vite.config.ts");
const output = join(import.meta.dirname, "../build");

const licences = join(output, "site", LICENCES);

const fontLicence = (font: string) => readFileSync(join(output, "../node_modules", font, "LICENSE"), "utf8");

/** The policy travels in the page, since many hosts cannot send headers. */
const withPolicy = (page: string, policy: string) =>
  page.replace(
    /<meta charset[^>]*>/,
    (charset) => `${charset}<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  );

async function buildSite(): Promise<void> {
  const outDir = join(output, "site");
  await build({
    configFile,
    mode: "site",
    logLevel: "warn",
    build: { assetsInlineLimit: 0, license: { fileName: LICENCES } },
  });
  const index = join(outDir, "index.html");
  writeFileSync(index, withPolicy(readFileSync(index, "utf8"), SITE_POLICY));
  writeFileSync(licences, `\uFEFF${[notices(licences), "## Fonts", ...FONTS.map(fontLicence)].join("\n\n")}`);
  const { warnings } = await generateSW({
    globDirectory: outDir,
    globPatterns: ["**/*"],
    swDest: join(outDir, "service-worker.js"),
    maximumFileSizeToCacheInBytes: MAX_OFFLINE_BYTES,
    // Assets carry a hash in their names, so the copy that the page has just downloaded will do.
    dontCacheBustURLsMatching: /^assets\//,
    ignoreURLParametersMatching: [/./],
    inlineWorkboxRuntime: true,
    clientsClaim: true,
    sourcemap: false,
  });
  if (warnings.length > 0) throw new Error(warnings.join("\n"));
}

/** Vite would leave the icon and the licences as files. */
const inlineTheRest: Plugin = {
  name: "inline-the-rest",
  transformIndexHtml: {
    order: "pre",
    handler: (page) =>
      page
        .replace("icon.svg", "icon.svg?inline")
        .replace(
          `href="${LICENCES}"`,
          `download="${LICENCES}" href="data:text/plain;base64,${readFileSync(licences, "base64")}"`,
        ),
  },
};

async function buildOffline(): Promise<void> {
  const built = await build({
    configFile,
    mode: "offline",
    logLevel: "warn",
    plugins: [inlineTheRest, viteSingleFile()],
    build: { write: false },
  });
  const files = (built as Rolldown.RolldownOutput).output;
  if (files.length > 1) throw new Error(`Expected one file, got ${files.map((file) => file.fileName)}`);
  const page = String(files.find((file) => file.type === "asset")?.source);
  const script = page.slice(page.indexOf(">", page.indexOf("<script")) + 1, page.lastIndexOf("</script>"));
  const style = page.slice(page.indexOf(">", page.lastIndexOf("<style")) + 1, page.lastIndexOf("</style>"));
  const hash = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const bytes = Buffer.from(withPolicy(page, offlinePolicy(hash(script), hash(style))));
  if (bytes.length > MAX_OFFLINE_BYTES)
    throw new Error(`offline.html has ${bytes.length} bytes, over ${MAX_OFFLINE_BYTES}`);
  writeFileSync(join(output, "offline.html"), bytes);
}

await buildSite();
await buildOffline();
