// What both builds in build.ts share, and the servers: `vite preview` for `npm start`, and `vite` for live reloading.
import { defineConfig, type Plugin } from "vite";
import { scriptImport } from "../scripts/script-import.ts";
import { lesson } from "./lesson/vite-plugin.ts";

/** A service worker on localhost would go on showing the last build, even to the next project on this port. */
const withoutOfflineCache = (): Plugin => ({
  name: "without-offline-cache",
  configurePreviewServer({ middlewares }) {
    middlewares.use("/service-worker.js", (_, response) => response.setHeader("Content-Type", "text/javascript").end());
  },
});

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  plugins: [scriptImport(), lesson(), withoutOfflineCache()],
  resolve: { tsconfigPaths: true },
  // Isolation allows threads.
  server: { headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" } },
  build: {
    outDir: "../build/site",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 20_000,
    rolldownOptions: { checks: { bundlerTimings: false } },
    modulePreload: { polyfill: false },
  },
});
