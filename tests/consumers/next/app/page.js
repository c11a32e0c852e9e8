"use client";
// Next.js renders this on the server first, which imports every entry there.
import { useEffect } from "react";
import "fgsm-wasm/embed";
import { fetchPhoto } from "../attack.js";
import { everyEntry } from "../every-entry.js";
import { report } from "../report.js";

export default function Page() {
  useEffect(() => void report(fetchPhoto().then(everyEntry)), []);
  return null;
}
