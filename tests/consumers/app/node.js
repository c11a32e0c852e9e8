import { readFile } from "node:fs/promises";
import "fgsm-wasm/embed";
import { everyEntry } from "./every-entry.js";

console.log(JSON.stringify(await everyEntry(await readFile("photo.jpg"))));
