// A static web server on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

export interface ServeOptions {
  /** Sends the COOP and COEP headers that threads need. */
  isolated?: boolean;
  /** A Content-Security-Policy for every response. */
  csp?: string;
  /** The sub-path to serve under, such as "/fgsm-wasm/". */
  base?: string;
  /** Lets other origins read the files, as a CDN does. */
  cors?: boolean;
}

export interface Server {
  /** The folder's address, with a final slash. */
  url: string;
  /** The path of every request so far. */
  requests: string[];
  close(): Promise<void>;
}

export async function serve(folder: string, { isolated, csp, base = "/", cors }: ServeOptions = {}): Promise<Server> {
  const files = sirv(folder, { dev: true });
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const path = request.url ?? "/";
    requests.push(path);
    if (!path.startsWith(base)) return void response.writeHead(404).end();
    if (isolated) {
      response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
      response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    }
    if (csp) response.setHeader("Content-Security-Policy", csp);
    if (cors) response.setHeader("Access-Control-Allow-Origin", "*");
    request.url = path.slice(base.length - 1);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
