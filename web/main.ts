import "./lab/lab.ts";

/** How long the lab's first result has the network to itself, at most. */
const HEAD_START_MS = 10_000;

const labHadItsTurn = new Promise((resolve) => {
  document.querySelector("fgsm-lab")?.addEventListener("result", resolve, { once: true });
  addEventListener("scroll", resolve, { once: true });
  setTimeout(resolve, location.hash ? 0 : HEAD_START_MS);
});

/** Stores the whole site for use offline. Browsers offer that over HTTPS and on localhost only. */
async function storeSite(): Promise<void> {
  await navigator.serviceWorker.register("./service-worker.js");
  await navigator.serviceWorker.ready;
  document
    .querySelector("#stored")
    ?.toggleAttribute("hidden", !(await caches.match("./index.html", { ignoreSearch: true })));
}

void labHadItsTurn.then(async () => {
  await import("./lesson/index.ts");
  if (import.meta.env.MODE === "site" && "serviceWorker" in navigator) await storeSite();
});
