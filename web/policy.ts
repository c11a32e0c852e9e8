const policy = (own: { script: string; style: string; files: string; worker: string }) =>
  [
    "default-src 'none'",
    `script-src ${own.script} 'wasm-unsafe-eval'`,
    `worker-src ${own.worker}`,
    `style-src ${own.style}`,
    `img-src ${own.files}`,
    `font-src ${own.files}`,
    `connect-src ${own.files}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");

/** The site's Content-Security-Policy. It names no other origin, so nothing can be sent to one. */
export const SITE_POLICY = policy({ script: "'self'", style: "'self'", files: "'self'", worker: "'self' blob:" });

/** The single file's policy, given the hashes of its script and its style sheet. It allows no request at all. */
export const offlinePolicy = (script: string, style: string) =>
  policy({ script, style, files: "data:", worker: "blob:" });
