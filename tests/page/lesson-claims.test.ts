// Each figure has to show what the text beside it says.
import { expect, test } from "vitest";
import { useSite } from "./lab-page.ts";
import { Figure, LESSON } from "./lesson-page.ts";

const open = useSite();
const openFigure = async (name: ConstructorParameters<typeof Figure>[1]) =>
  new Figure((await open(LESSON)).page, name).settled();

const rises = (values: number[]) => values.slice(1).every((value, place) => value > values[place]!);

test("1: the gradient predicts what a nudge does, in the ink and in the background", async () => {
  const figure = await openFigure("gradient");
  const pad = figure.slider("The digit");
  const seen = new Set<number>();
  async function check() {
    const [predicted, measured] = await figure.numbers(/changes by (\S+)%.* gives (\S+)%/);
    // Each is shown to two digits.
    expect(Math.abs(measured! - predicted!)).toBeLessThanOrEqual(0.1 * Math.abs(predicted!));
    seen.add(predicted!);
  }
  await check();
  await pad.click({ position: { x: 60, y: 130 } });
  await check();
  for (const key of ["ArrowRight", "ArrowDown"]) {
    await pad.press(key);
    await check();
  }
  await figure.button("Digit 3").press("Enter");
  await check();
  expect(seen.size).toBeGreaterThan(3);
});

test("2: from one start, training lowers the loss and the attack raises it until the answer flips", async () => {
  const figure = await openFigure("descent");
  const [descent, ascent] = await figure.lines();
  expect(descent).toHaveLength(21);
  expect(descent![0]).toBe(ascent![0]);
  expect(rises(descent!.toReversed())).toBe(true);
  expect(rises(ascent!)).toBe(true);
  expect(await figure.numbers(/sees (\d).*sees (\d)/)).toEqual([3, 7]);
  await figure.slider("Steps taken").press("Home");
  expect(await figure.numbers(/sees (\d).*sees (\d)/)).toEqual([3, 3]);
});

test("3: on each picture the loss starts along its tangent, outruns it, and then bends over", async () => {
  const figure = await openFigure("tangent");
  const trueOverPredicted = async () => {
    const [predicted, real] = await figure.numbers(/a rise of (\S+)\. The true rise is (\S+)\./);
    return real! / predicted!;
  };
  const pictures = await figure.root.getByRole("button").all();
  expect(pictures).toHaveLength(6);
  for (const picture of pictures) {
    await picture.click();
    await figure.slider("Largest").press("Home");
    expect(Math.abs((await trueOverPredicted()) - 1)).toBeLessThan(0.1);
    await figure.slider("Largest").fill("4");
    expect(await trueOverPredicted()).toBeGreaterThan(1);
    await figure.slider("Largest").press("End");
    const loss = (await figure.lines())[0]!;
    const [start, middle, end] = [loss[0]!, loss[(loss.length - 1) / 2]!, loss.at(-1)!];
    expect(end - middle).toBeLessThan(middle - start);
  }
});

test("4: the best move is the box's corner and follows the gradient in the ball", async () => {
  const figure = await openFigure("best-move");
  const pad = figure.slider("The gradient");
  const moves = () => figure.numbers(/\((\S+), (\S+)\).*?= (\S+) ε.*?\((\S+), (\S+)\).*?= (\S+) ε/);
  // The plane is four units wide, so this drags the gradient to (−1.2, 1.6), whose length is 2.
  const { x, y, width } = (await pad.boundingBox())!;
  await pad.hover();
  await figure.page.mouse.down();
  await figure.page.mouse.move(x + 0.2 * width, y + 0.1 * width);
  await figure.page.mouse.up();
  expect(await moves()).toEqual([-1, 1, 2.8, -0.6, 0.8, 2]);
  for (let presses = 0; presses < 12; presses++) await pad.press("ArrowRight");
  expect(await moves()).toEqual([0, 1, 1.6, 0, 1, 1.6]);
});

test("5: the aligned shift grows like n and the random one like its square root", async () => {
  const figure = await openFigure("dimension");
  const shifts = () => figure.numbers(/ε·m·n = (\S+), .* give (\S+)\./);
  const [aligned, random] = await shifts();
  await figure.slider("Inputs").press("End");
  const [alignedLarge, randomLarge] = await shifts();
  const growth = 150_528 / 784;
  expect(alignedLarge! / aligned! / growth).toBeCloseTo(1, 1);
  expect(randomLarge! / random! / Math.sqrt(growth)).toBeCloseTo(1, 1);
  // A normal variable's mean magnitude is √(2/π) of its spread, here 0.1.
  expect(alignedLarge! / ((2 / 255) * 0.1 * Math.sqrt(2 / Math.PI) * 150_528)).toBeCloseTo(1, 1);
});

test("5: the 3-against-7 model's attack is the sign of its weights, and ruins it", async () => {
  const figure = await openFigure("three-seven");
  expect(await figure.numbers(/ sign\(w\) in (\d+) of.*−sign\(w\) in (\d+) of/)).toEqual([784, 784]);
  const accuracies = () => figure.numbers(/Clean: (\S+)%.*Attacked: (\S+)%/);
  const [clean, attacked] = await accuracies();
  expect(clean).toBeGreaterThan(95);
  expect(attacked).toBeLessThan(5);
  const [lead, whole, clipped] = await figure.numbers(/score (\S+) away.* 784 = (\S+), and (\S+) of/);
  expect(rises([lead!, clipped!, whole!])).toBe(true);
  await figure.slider("Size of the change").press("Home");
  expect(await accuracies()).toEqual([clean, clean]);
});

test("6: noise does little, one step much, and ten steps more", async () => {
  const figure = await openFigure("steps");
  expect(await figure.numbers(/sees (\d).*sees (\d).*sees (\d)/)).toEqual([7, 7, expect.not.closeTo(7)]);
  const [noise, one, ten] = await figure.lines();
  expect(Math.min(...noise!)).toBeGreaterThan(0.85);
  expect(rises([ten![3]! + 0.2, one![3]!, noise![3]! - 0.2])).toBe(true);
  expect(one!.at(-1)).toBeLessThan(0.1);
});

test("7: training against FGSM resists FGSM but not PGD, and training against PGD helps with both", {
  timeout: 600_000,
}, async () => {
  const figure = await openFigure("remedy");
  figure.page.setDefaultTimeout(500_000);
  const row = (name: string) => figure.numbers(new RegExp(`${name} (\\S+)% (\\S+)% (\\S+)%`));
  await figure.button("Train, then attack").press("Enter");
  const [clean, fgsm] = await row("Plain");
  expect(clean).toBeGreaterThan(93);
  expect(fgsm).toBeLessThan(30);

  await figure.page.keyboard.press("Enter");
  const [cleanAfter, fgsmAfter, pgdAfter] = await row("Against FGSM");
  expect(cleanAfter).toBeGreaterThan(93);
  expect(fgsmAfter).toBeGreaterThan(65);
  expect(pgdAfter).toBeLessThan(fgsmAfter! - 30);

  await figure.page.keyboard.press("Enter");
  // The last round is long, and its first two checks show the trend.
  const checks = async () => (await figure.linesSoFar())[0]!.length;
  const before = await checks();
  await expect.poll(checks, { timeout: 500_000, interval: 500 }).toBeGreaterThan(before + 1);
  const [cleanLast, fgsmLast, pgdLast] = (await figure.linesSoFar()).map((line) => line.at(-1)!);
  expect(cleanLast).toBeGreaterThan(0.9);
  expect(Math.min(fgsmLast!, pgdLast!)).toBeGreaterThan(0.25);
});

test("7: the attack's bound clips each coordinate, and the regulariser rescales the vector", async () => {
  const figure = await openFigure("max-norm");
  const kept = () => figure.numbers(/\((\S+), (\S+)\).*\((\S+), (\S+)\)/);
  const pad = figure.slider("A neuron’s weights");
  // From (1.6, 0.9) to (1.2, 0.9), whose length is 1.5, and on to (0.3, 0.9), which is inside both.
  for (let presses = 0; presses < 4; presses++) await pad.press("ArrowLeft");
  expect(await kept()).toEqual([1, 0.9, 0.8, 0.6]);
  for (let presses = 0; presses < 9; presses++) await pad.press("ArrowLeft");
  expect(await kept()).toEqual([0.3, 0.9, 0.3, 0.9]);
});
