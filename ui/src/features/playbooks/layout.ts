/** What the graph needs of a step. */
export type Node = { key: string; depends_on?: string[] };

/** A step's place, or a gap in a row that a line from further up passes through. */
export type Place = { key?: string; above: Place[]; row: number; x: number; width: number };

export const box = { width: 168, height: 80, across: 16, down: 34 };

/** Each step sits one row below the lowest that it depends on. A cycle, which the editor can hold, is cut somewhere. */
function rowsOf(nodes: Node[]) {
  const rows = new Map<string, number>();
  const rowOf = (key: string): number => {
    const node = nodes.find((each) => each.key === key);
    if (node && !rows.has(key)) {
      rows.set(key, -1);
      rows.set(key, Math.max(-1, ...(node.depends_on ?? []).map(rowOf)) + 1);
    }
    return rows.get(key) ?? -1;
  };
  return rowOf;
}

/** Puts steps in rows, each near those that it depends on, so that no line runs behind a step. */
export function layOut(nodes: Node[]) {
  const rowOf = rowsOf(nodes);
  const steps = nodes.map(({ key }): Place => ({ key, above: [], row: rowOf(key), x: 0, width: box.width }));
  const places = [...steps];
  for (const from of steps) {
    const line = [from]; // which all that depend on one step share
    for (const to of steps.filter((step, i) => step.row > from.row && nodes[i]!.depends_on?.includes(from.key!))) {
      while (from.row + line.length < to.row) {
        line.push({ above: [line.at(-1)!], row: from.row + line.length, x: 0, width: 0 });
        places.push(line.at(-1)!);
      }
      to.above.push(line[to.row - from.row - 1]!);
    }
  }
  const count = Math.max(0, ...steps.map(({ row }) => row + 1));
  const pull = ({ above }: Place) => above.reduce((sum, { x }) => sum + x, 0) / (above.length || 1);
  let width = 0;
  for (let row = 0; row < count; row++) {
    const inRow = places.filter((place) => place.row === row).sort((a, b) => pull(a) - pull(b));
    const span = inRow.reduce((sum, place) => sum + place.width + box.across, 0);
    let left = -span / 2;
    for (const place of inRow) {
      place.x = left + (place.width + box.across) / 2;
      left += place.width + box.across;
    }
    width = Math.max(width, span);
  }
  places.forEach((place) => (place.x += width / 2));
  return { places, steps, width, height: Math.max(0, count * (box.height + box.down) - box.down) };
}
