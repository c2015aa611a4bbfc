// Draws solvable puzzles from the rows.

const LEVELS = ["easy", "medium", "hard", "expert"];

// Each option of `deal` gives its part of a pattern for rows, or false if its value is bad.
const either = (ifTrue, ifFalse) => (value) => typeof value === "boolean" && (value ? ifTrue : ifFalse);
const digits = (number) => fitsInAKey(number) && `${number}`;
const OPTIONS = new Map(Object.entries({
  size: (size) => fitsInAKey(size) && size >= 1 && size < 100 && `${"-?\\d+,".repeat(size - 1)}-?\\d+`,
  target: digits,
  level: (level) => [level].flat().every((each) => LEVELS.includes(each)) && `(?:${[level].flat().join("|")})`,
  needs_fractions: either("f", "w"),
  unique: either("1", "\\S+"),
  seed: (seed) => seed >= 0 && digits(seed),
  random: (random) => typeof random === "function",
}));

function patternFor(options) {
  const parts = { size: "\\S+", target: "\\S+", level: "\\S+", needs_fractions: "[fw]", unique: "\\S+" };
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || value === null) continue;
    parts[name] = OPTIONS.get(name)?.(value);
    if (!parts[name]) {
      throw new RangeError(`${name} = ${value} is not an option of deal, which takes size, `
        + "target, level (easy, medium, hard or expert), needs_fractions, unique, seed and random");
    }
  }
  return `\n${parts.size} ${parts.target} ${parts.level} ${parts.needs_fractions} ${parts.unique} (?!\\S*=).+`;
}

const pools = new Map();

// The rows that match a pattern: how many each block has, and their total. They are counted once.
function poolOf(pattern) {
  if (!pools.has(pattern)) {
    const rows = new RegExp(pattern, "g");
    const tally = blocks.map((block) => block.match(rows)?.length ?? 0);
    pools.set(pattern, { rows, tally, total: tally.reduce((sum, count) => sum + count) });
  }
  return pools.get(pattern);
}

function poolFor(options) {
  if (typeof options !== "object") throw new RangeError('give the options as an object, such as { level: "easy" }');
  const pool = poolOf(patternFor(options));
  if (!pool.total && options.level && !poolOf("\n\\S+ \\S+ [a-z]").total) {
    throw new RangeError("this library has no levels: export it with --difficulty");
  }
  return pool;
}

// `chosen` counts from 1, as in Lua.
function puzzleAt({ rows, tally }, chosen) {
  let place = 0;
  while (chosen > tally[place]) chosen -= tally[place++];
  return entryIn(blocks[place].match(rows)[chosen - 1]);
}

// Turns one number into another that looks random. No product reaches 2^53, so every Lua and JavaScript agree.
function scrambled(state) {
  for (let round = 0; round < 4; round++) {
    state = (state * 48271 + 11) % 2147483647;
    state = (state + (state % 65536) * (state % 32749)) % 2147483647;
  }
  return state;
}

const unseeded = (most) => Math.floor(Math.random() * most) + 1;

// A function like `unseeded`, whose results follow from a seed.
function seeded(seed) {
  const first = scrambled(seed);
  let drawn = -1;
  return (most) => {
    drawn += 1;
    return ((drawn === 0 ? first : scrambled(first + drawn)) % most) + 1;
  };
}

// It shuffles as it deals: the last row of the pile takes the place of the one that is drawn.
library.dealer = (options) => {
  const pool = poolFor(options ?? {});
  const random = fitsInAKey(options?.seed) ? seeded(options.seed) : (options?.random ?? unseeded);
  const moved = new Map();
  let remaining = pool.total;
  return () => {
    if (remaining === 0) return null;
    const place = random(remaining);
    if (!Number.isInteger(place) || place < 1 || place > remaining) {
      throw new RangeError(`random(${remaining}) gave ${place}: it must give a whole number from 1 to ${remaining}`);
    }
    const chosen = moved.get(place) ?? place;
    moved.set(place, moved.get(remaining) ?? remaining);
    remaining -= 1;
    return puzzleAt(pool, chosen);
  };
};

library.deal = (options) => library.dealer(options)();

// Without scores, a puzzle is harder if it needs fractions, or else if it has fewer solutions.
const hardness = (puzzle) => puzzle.difficulty ?? Number(puzzle.needs_fractions) + 1 / (puzzle.n_distinct ?? 1);

library.rows = (options) => {
  const { rows } = poolFor(options ?? {});
  return blocks.flatMap((block) => block.match(rows) ?? []).map(entryIn).sort((a, b) => hardness(a) - hardness(b));
};

const commonFactor = (a, b) => (b ? commonFactor(b, a % b) : a);

// Each day takes one stride round the rows. It has no factor in common with their number, so it visits them all.
library.daily = (day, options) => {
  if (!fitsInAKey(day)) throw new RangeError(`${day} is not a day: give a whole number, such as the days since 1970`);
  const pool = poolFor(options ?? {});
  if (!pool.total) return null;
  let stride = Math.floor(pool.total * 0.618) + 1;
  while (commonFactor(stride, pool.total) > 1) stride += 1;
  const strides = (day % pool.total) + pool.total;
  return puzzleAt(pool, ((scrambled(options?.seed ?? 0) + strides * stride) % pool.total) + 1);
};
