// Looks up a hand among the rows.
//
// `blocks` holds the rows as text, so that loading creates no objects. Each row follows a line break:
//   3,3,8,8 24 expert f 1 8/(3-8/3) difficulty=19.5
// The fields are the key, the target, the level, "f" if it needs fractions or else "w", the number of distinct
// solutions, the solutions, and then any other columns as name=value. "?" means unknown.
// Rows are sorted by size, then cards, then target.

const DEFAULT_TARGET = /^-?\d+$/.test(library.coverage.targets) ? Number(library.coverage.targets) : 24;

const parseIntegers = (text) => text.match(/-?\d+/g).map(Number);
const isKeyInteger = (number) => Number.isInteger(number) && Math.abs(number) < 2 ** 31;
const cardValue = (card) => check.cardValue(card, library.rules.faces);
const parseCards = (cards) => check.cardValues(cards, library.rules.faces);

function comesBefore(a, b) {
  if (a.length !== b.length) return a.length < b.length;
  const index = a.findIndex((number, i) => number !== b[i]);
  return index >= 0 && a[index] < b[index];
}

const firstRows = [];

// Find by binary search the only block that can hold a row, given as its cards followed by its target.
function findBlock(row) {
  let [low, high] = [0, blocks.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    firstRows[middle] ??= parseIntegers(blocks[middle].match(/\S+ \S+/)[0]);
    if (comesBefore(row, firstRows[middle])) high = middle - 1;
    else low = middle;
  }
  return blocks[low];
}

function parseRow(row) {
  const [key, target, level, fractionFlag, count, ...rest] = row.trim().split(" ");
  const solutions = rest.filter((word) => !word.includes("="));
  const namedFields = rest.slice(solutions.length).map((word) => word.split("="));
  return {
    cards: parseIntegers(key),
    target: Number(target),
    solution: solutions[0] ?? null,
    solutions,
    needs_fractions: fractionFlag === "f",
    n_distinct: count === "?" ? null : Number(count),
    level: level === "?" ? null : level,
    ...Object.fromEntries(namedFields.map(([name, text]) => [name, Math.abs(text) < 1e15 ? Number(text) : text])),
  };
}

library.entry = (cards, target) => {
  const [hand, goal] = [parseCards(cards), cardValue(target ?? DEFAULT_TARGET)];
  if (!hand.length || ![...hand, goal].every(isKeyInteger)) return null;
  hand.sort((a, b) => a - b);
  const block = findBlock([...hand, goal]);
  const start = block.indexOf(`\n${hand.join(",")} ${goal} `);
  return start < 0 ? null : parseRow(block.slice(start + 1).split("\n", 1)[0]);
};

library.lookup = (cards, target) => library.entry(cards, target)?.solutions ?? null;
