/** The JSON file beside a sheet. */
export interface SheetIndex {
  /** The side of one tile, in pixels. */
  size: number;
  /** One decimal digit per tile: its class. */
  train: string;
  test: string;
}

export interface Pixels {
  data: Uint8Array;
  width: number;
  height: number;
}

export interface LabelledTile {
  image: Pixels;
  label: number;
}

/** Cuts a decoded 8-bit sheet into its examples. Each tile keeps the sheet's channels. */
export function cutSheet(
  sheet: { data: ArrayLike<number>; width: number; height: number },
  { size, train, test }: SheetIndex,
): { train: LabelledTile[]; test: LabelledTile[] } {
  const bytes = new Uint8Array(sheet.data);
  const sheetRow = bytes.length / sheet.height;
  const columns = sheet.width / size;
  const tileRow = sheetRow / columns;

  const tiles = Array.from(train + test, (label, tile) => {
    const corner = Math.floor(tile / columns) * size * sheetRow + (tile % columns) * tileRow;
    const data = new Uint8Array(size * tileRow);
    for (let y = 0; y < size; y++) {
      const start = corner + y * sheetRow;
      data.set(bytes.subarray(start, start + tileRow), y * tileRow);
    }
    return { image: { data, width: size, height: size }, label: Number(label) };
  });
  return { train: tiles.slice(0, train.length), test: tiles.slice(train.length) };
}
