// The C and C++ libraries, as Debian's source packages. Elsewhere CMake's FetchContent takes them from upstream.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, findProgram, outputOf, run, sha256 } from "./host.ts";

const SUITE = "trixie";

/** `depth` counts the folders around the sources in the archive. */
const LIBRARIES = [
  { name: "xnnpack", depth: 0, sha256: "90bde2caef0f880f627bab0dc805a86c4b8070cd98e3243db3046ab3f3be1a99" },
  { name: "pthreadpool", depth: 1, sha256: "4cc3cbd933b28131d2a34edc54f76af9fb41bc490af5eae1a5bd3cd07ea90708" },
  { name: "fxdiv", depth: 1, sha256: "7953482badaf4cb34026c3487c257b8e4ab2df061c019bd6fabbbc12ad52c44b" },
  { name: "protozero", depth: 1, sha256: "6c7a896f1dc08435e8cd4f3780ff688cd0bfce6890599b755f6f3cb36398dc25" },
];

/** The CMake options that point FetchContent at the unpacked sources; none off Debian. */
export function sourceOptions(): string[] {
  const mirror = debianMirror();
  if (!mirror) return [];
  const folder = cached(`sources-${sha256(JSON.stringify(LIBRARIES)).slice(0, 8)}`, (into) => unpack(mirror, into));
  return LIBRARIES.map(({ name }) => `-DFETCHCONTENT_SOURCE_DIR_${name.toUpperCase()}=${join(folder, name)}`);
}

function debianMirror(): string | undefined {
  if (!findProgram("apt-get")) return undefined;
  // --no-release-info reads apt's configuration alone, so it answers before the first `apt-get update`.
  const mirrors = outputOf("apt-get", ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]);
  return mirrors.split("\n").find((address) => /(?<!linux)\/debian\/$|\/debian\.list\/?$/.test(address));
}

function unpack(mirror: string, folder: string): void {
  const downloads = join(folder, "downloads");
  download(mirror, downloads);
  for (const library of LIBRARIES) {
    const file = readdirSync(downloads).find((name) => name.startsWith(`${library.name}_`) && name.includes(".orig."));
    const archive = join(downloads, file ?? library.name);
    const found = sha256(readFileSync(archive));
    if (found !== library.sha256) throw new Error(`${file}: expected SHA-256 ${library.sha256}, got ${found}`);
    const into = join(folder, library.name);
    mkdirSync(into);
    run("tar", ["-xf", archive, "--no-same-owner", `--strip-components=${library.depth}`, "-C", into]);
  }
  rmSync(downloads, { recursive: true });
}

/** Gives apt a private list and state, so it needs no privileges and changes nothing on the system. */
function download(mirror: string, folder: string): void {
  for (const part of ["parts", "lists/partial", "cache"]) mkdirSync(join(folder, part), { recursive: true });
  // An older Debian may lack this suite's key. The checksums above vouch for the archives instead.
  writeFileSync(join(folder, "sources.list"), `deb-src [trusted=yes] ${mirror} ${SUITE} main\n`);
  const options = [
    `Dir::Etc::SourceList=${folder}/sources.list`,
    `Dir::Etc::SourceParts=${folder}/parts`,
    `Dir::State::Lists=${folder}/lists`,
    `Dir::Cache=${folder}/cache`,
    "Acquire::Retries=3",
  ].flatMap((option) => ["-o", option]);
  run("apt-get", ["-qq", ...options, "update"]);
  run("apt-get", ["-qq", ...options, "source", "--tar-only", "--download-only", ...LIBRARIES.map(({ name }) => name)], {
    cwd: folder,
  });
}
