// Commands as a user's shell would run them.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";

/** Without what Vitest and `npm test` added: NODE_ENV alone changes what bundlers do. */
export const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(NODE_ENV|NODE_PATH|INIT_CWD|VITEST.*|npm_(command|config_local_prefix|lifecycle|package).*)$/.test(name),
  ),
);

const env = { ...userEnvironment, NO_COLOR: "1", NEXT_TELEMETRY_DISABLED: "1" };

/** Resolves with everything that the command printed, and rejects with it if the command fails. */
export async function runIn(cwd: string, program: string, ...args: string[]): Promise<string> {
  try {
    const { stdout, stderr } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 });
    return stdout + stderr;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`);
  }
}

/** Starts a server program and waits until it prints its address. */
export async function startServerIn(cwd: string, program: string, ...args: string[]) {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        const address = output.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
        if (address) resolve(`${address[0]}/`);
      });
    }
    exited.then(() => reject(new Error(`${program} ended: ${output}`)), reject);
  });
  async function stop(): Promise<void> {
    child.kill();
    await exited;
  }
  return { url, stop, output: () => output };
}
