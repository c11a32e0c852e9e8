// Checks of a caller's options. Each gives its value back, and lets `undefined` pass.
import { describe, invalidOption } from "./errors.ts";

export function checkObject(name: string, value: unknown, example: string): void {
  if (typeof value !== "object" || !value) throw invalidOption(name, `an object such as ${example}`, value);
}

export function oneOf<const Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice | undefined {
  if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined;
  throw invalidOption(name, `one of ${choices.map(describe).join(", ")}`, value);
}

export const flag = (name: string, value: unknown): boolean | undefined => oneOf(name, value, [true, false]);

export function number(name: string, value: unknown, least: number, most: number): number | undefined {
  if (value === undefined || (typeof value === "number" && value >= least && value <= most)) return value;
  throw invalidOption(name, `a number from ${least} to ${most}`, value);
}

export function integer(name: string, value: unknown, least: number, most: number): number | undefined {
  if (value === undefined || Number.isInteger(value)) return number(name, value, least, most);
  throw invalidOption(name, `a whole number from ${least} to ${most}`, value);
}

export function callback<Callback>(name: string, value: Callback | undefined): Callback | undefined {
  if (value === undefined || typeof value === "function") return value;
  throw invalidOption(name, "a function", value);
}
