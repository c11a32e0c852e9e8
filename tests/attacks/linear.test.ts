// On logistic regression every answer is known in closed form.
import { expect, test } from "vitest";
import { asFloats, changes, lengthOf } from "./support/images.ts";
import { forThisFile, LINEAR, LINEAR_WEIGHTS, load, METHODS, modelFile, picture } from "./support/models.ts";

const model = await forThisFile(load(modelFile(1, ...LINEAR)));
// Far enough from 0 and 1 that nothing is clamped.
const bytes = picture(1, 80, 175);
const image = asFloats(bytes);

const weights = Array.from(LINEAR_WEIGHTS);
const logit = weights.reduce((sum, weight, i) => sum + weight * (image.data[i]! - 0.5), 0);
const margin = Math.abs(logit);
const label = Number(logit > 0);
const away = -Math.sign(logit);
const l1 = weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
const l2 = lengthOf(weights);
const lossAt = (lowered: number) => Math.log1p(Math.exp(lowered - margin));
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 6));

test("FGSM moves each value by epsilon against the sign of its weight, and lowers the margin by ε‖w‖₁", async () => {
  const result = await model.attack(image, { method: "fgsm", epsilon: 0.05 });
  expect(changes(result)).toEqual(near(weights.map((weight) => away * 0.05 * Math.sign(weight))));
  expect(result.after.logits[0]).toBeCloseTo(logit + away * 0.05 * l1, 4);
  expect(result.loss).toBeCloseTo(lossAt(0.05 * l1), 4);
  expect(result).toMatchObject({ success: true, label, after: { index: 1 - label } });
});

test("under L2 the step follows the weights themselves", async () => {
  const result = await model.attack(image, { epsilon: 0.3, norm: "l2" });
  expect(changes(result)).toEqual(near(weights.map((weight) => (away * 0.3 * weight) / l2)));
});

test("with one output, targeting the other class is the untargeted attack, and the other label reverses it", async () => {
  const plain = await model.attack(image, { epsilon: 0.01 });
  for (const target of [1 - label, "least-likely"]) {
    expect((await model.attack(image, { epsilon: 0.01, target })).image).toEqual(plain.image);
  }
  const reversed = await model.attack(image, { epsilon: 0.01, label: 1 - label });
  expect(changes(reversed)).toEqual(near(changes(plain).map((change) => -change)));
});

test.each([
  ["l2", l2],
  ["linf", l1],
] as const)("DeepFool under %s lands just past the boundary in one step", async (norm, steepness) => {
  const { distance, steps, success } = await model.attack(image, { method: "deepfool", norm });
  expect(distance[norm]).toBeCloseTo(1.02 * (margin / steepness + 1e-4), 5);
  expect({ steps, success }).toEqual({ steps: 1, success: true });
});

test.each([0, 2])("Carlini-Wagner comes within 1%% of the nearest point with a lead of %d", async (confidence) => {
  const { distance, success } = await model.attack(image, { method: "cw", confidence });
  expect(success).toBe(true);
  expect(distance.l2 / ((margin + confidence) / l2)).toSatisfy((ratio) => ratio > 0.9999 && ratio < 1.01);
});

test("JSMA changes the values that gain most, a pair at a time", async () => {
  const gains = weights.map((weight, i) => Math.abs(weight * (Number(away * weight > 0) - image.data[i]!)));
  const order = [...gains.keys()].sort((a, b) => gains[b]! - gains[a]!);
  let needed = 2;
  while (order.slice(0, needed).reduce((sum, i) => sum + gains[i]!, 0) <= margin) needed += 2;
  const changed = changes(await model.attack(image, { method: "jsma" })).flatMap((change, i) => (change ? [i] : []));
  expect(new Set(changed)).toEqual(new Set(order.slice(0, needed)));
});

test.each(METHODS.filter((method) => method !== "noise"))("%s fools a model with one output", async (method) => {
  const { success, after } = await model.attack(bytes, { method, epsilon: 0.3, norm: "linf" });
  expect({ success, index: after.index }).toEqual({ success: true, index: 1 - label });
});

test.each([
  ["linf", l1],
  ["l2", l2],
] as const)("the sweep under %s gives the loss, its tangent and the smallest epsilon", async (norm, steepness) => {
  const epsilons = [0, 0.001, 0.1, 0.3];
  const sweep = await model.sweep(image, { epsilons, norm });
  const slope = steepness / (1 + Math.exp(margin));
  expect(sweep.loss).toBeCloseTo(lossAt(0), 5);
  expect(sweep.gradientNorm).toBeCloseTo(slope, 4);
  for (const { epsilon, loss, predictedLoss, probabilities, success } of sweep.points) {
    expect(loss).toBeCloseTo(lossAt(epsilon * steepness), 4);
    expect(predictedLoss).toBeCloseTo(lossAt(0) + epsilon * slope, 4);
    expect(probabilities[label]).toBeCloseTo(Math.exp(-loss), 5);
    expect(probabilities[1 - label]).toBeCloseTo(1 - Math.exp(-loss), 5);
    expect(success).toBe(epsilon * steepness > margin);
  }
  expect(sweep.points.map(({ epsilon }) => epsilon)).toEqual(epsilons);
  expect(sweep.smallestEpsilon! / (margin / steepness)).toSatisfy((ratio) => ratio > 0.9999 && ratio < 1.002);
});

test.each([[[0]], [[1]]])("on 8 bits the smallest epsilon is a whole level, when sweeping %j", async (epsilons) => {
  expect((await model.sweep(bytes, { epsilons })).smallestEpsilon).toBe(Math.ceil((255 * margin) / l1) / 255);
});

test("with a target the tangent falls", async () => {
  const { points, loss } = await model.sweep(image, { epsilons: [1e-4], target: 1 - label });
  expect(points[0]!.predictedLoss).toBeLessThan(loss);
  expect(points[0]!.predictedLoss).toBeCloseTo(points[0]!.loss, 4);
});
