import * as api from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import { attack } from "./attack.js";

addEventListener("message", ({ data: photo }) => {
  attack(api, imagenet, photo).then(postMessage, (error) => postMessage(`${error}`));
});
