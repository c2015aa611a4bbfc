// Finds a hand among the rows.
//
// `blocks` holds the rows as text, so that loading makes no objects. Each row follows a line break:
//   3,3,8,8 24 expert f 1 8/(3-8/3) difficulty=19.5
// That is its key, target, level, "f" if it needs fractions or else "w", distinct count and solutions, and
// then any other figures by name. "?" stands for what is not known.
// Rows are in order of size, then cards, then target.

const DEFAULT_TARGET = /^-?\d+$/.test(library.coverage.targets) ? Number(library.coverage.targets) : 24;

const numbersIn = (text) => text.match(/-?\d+/g).map(Number);
const fitsInAKey = (number) => Number.isInteger(number) && Math.abs(number) < 2 ** 31;
const cardValue = (card) => check.cardValue(card, library.rules.faces);
const valuesOf = (cards) => check.cardValues(cards, library.rules.faces);

function comesBefore(a, b) {
  if (a.length !== b.length) return a.length < b.length;
  const place = a.findIndex((number, at) => number !== b[at]);
  return place >= 0 && a[place] < b[place];
}

const firstRows = [];

// The only block that can hold a row, which is given as its cards followed by its target.
function blockFor(row) {
  let [low, high] = [0, blocks.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    firstRows[middle] ??= numbersIn(blocks[middle].match(/\S+ \S+/)[0]);
    if (comesBefore(row, firstRows[middle])) high = middle - 1;
    else low = middle;
  }
  return blocks[low];
}

function entryIn(row) {
  const [key, target, level, steps, count, ...rest] = row.trim().split(" ");
  const solutions = rest.filter((word) => !word.includes("="));
  const figures = rest.slice(solutions.length).map((word) => word.split("="));
  return {
    cards: numbersIn(key),
    target: Number(target),
    solution: solutions[0] ?? null,
    solutions,
    needs_fractions: steps === "f",
    n_distinct: count === "?" ? null : Number(count),
    level: level === "?" ? null : level,
    ...Object.fromEntries(figures.map(([name, text]) => [name, Math.abs(text) < 1e15 ? Number(text) : text])),
  };
}

library.entry = (cards, target) => {
  const [hand, goal] = [valuesOf(cards), cardValue(target ?? DEFAULT_TARGET)];
  if (!hand.length || ![...hand, goal].every(fitsInAKey)) return null;
  hand.sort((a, b) => a - b);
  const block = blockFor([...hand, goal]);
  const start = block.indexOf(`\n${hand.join(",")} ${goal} `);
  return start < 0 ? null : entryIn(block.slice(start + 1).split("\n", 1)[0]);
};

library.lookup = (cards, target) => library.entry(cards, target)?.solutions ?? null;
