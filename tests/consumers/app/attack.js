export async function attack({ loadModel, decodeImage, encodePng }, source, photo, options) {
  const model = await loadModel(source, options);
  const { image, original, success, before } = await model.attack(await decodeImage(photo), {
    method: "ifgsm",
    epsilon: 4 / 255,
    steps: 4,
  });
  const reopened = await decodeImage(await encodePng(image));
  const verdict = await model.classify(reopened);
  model.dispose();
  return {
    before: before.label,
    stillEspresso: verdict.label === "espresso",
    success,
    levels: image.data.reduce((most, value, i) => Math.max(most, Math.abs(value - original.data[i])), 0),
    survivesPng: reopened.data.every((value, i) => value === image.data[i]),
  };
}

export const fetchPhoto = async () => (await fetch("photo.jpg")).blob();
