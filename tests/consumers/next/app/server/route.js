import * as api from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import { attack } from "../../attack.js";

export async function POST(request) {
  return Response.json(await attack(api, imagenet, await request.blob()));
}
