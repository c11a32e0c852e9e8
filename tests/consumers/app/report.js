/** Puts a promise's value, or its error, where the test looks for it. */
export async function report(promise) {
  const textContent = JSON.stringify(await promise.catch((error) => ({ error: `${error}` })));
  document.body.append(Object.assign(document.createElement("output"), { id: "report", textContent }));
}
