// Draws solvable puzzles from the rows.

const LEVELS = ["easy", "medium", "hard", "expert"];

// For each option of `deal`, a function that returns its part of the row pattern, or false for a bad value.
// `seed` and `random` are only validated.
const booleanOption = (ifTrue, ifFalse) => (value) => typeof value === "boolean" && (value ? ifTrue : ifFalse);
const formatKeyInteger = (number) => isKeyInteger(number) && `${number}`;
const OPTION_PATTERNS = new Map(Object.entries({
  size: (size) => isKeyInteger(size) && size >= 1 && size < 100 && `${"-?\\d+,".repeat(size - 1)}-?\\d+`,
  target: formatKeyInteger,
  level: (level) => [level].flat().every((each) => LEVELS.includes(each)) && `(?:${[level].flat().join("|")})`,
  needs_fractions: booleanOption("f", "w"),
  unique: booleanOption("1", "\\S+"),
  seed: (seed) => seed >= 0 && formatKeyInteger(seed),
  random: (random) => typeof random === "function",
}));

function buildRowPattern(options) {
  const parts = { size: "\\S+", target: "\\S+", level: "\\S+", needs_fractions: "[fw]", unique: "\\S+" };
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || value === null) continue;
    parts[name] = OPTION_PATTERNS.get(name)?.(value);
    if (!parts[name]) {
      throw new RangeError(`${name} = ${value} is not an option of deal, which takes size, `
        + "target, level (easy, medium, hard or expert), needs_fractions, unique, seed and random");
    }
  }
  return `\n${parts.size} ${parts.target} ${parts.level} ${parts.needs_fractions} ${parts.unique} (?!\\S*=).+`;
}

const pools = new Map();

// Return the pool of rows that match a pattern, as a count per block and a total. Pools are cached.
function getPool(pattern) {
  if (!pools.has(pattern)) {
    const rows = new RegExp(pattern, "g");
    const counts = blocks.map((block) => block.match(rows)?.length ?? 0);
    pools.set(pattern, { rows, counts, total: counts.reduce((sum, count) => sum + count) });
  }
  return pools.get(pattern);
}

function poolForOptions(options) {
  if (typeof options !== "object") throw new RangeError('give the options as an object, such as { level: "easy" }');
  const pool = getPool(buildRowPattern(options));
  if (!pool.total && options.level && !getPool("\n\\S+ \\S+ [a-z]").total) {
    throw new RangeError("this library has no levels: export it with --difficulty");
  }
  return pool;
}

// `position` counts from 1, as in Lua.
function puzzleAt({ rows, counts }, position) {
  let index = 0;
  while (position > counts[index]) position -= counts[index++];
  return parseRow(blocks[index].match(rows)[position - 1]);
}

// Hash an integer. No product reaches 2^53, so every Lua version and JavaScript give the same result.
function scramble(state) {
  for (let round = 0; round < 4; round++) {
    state = (state * 48271 + 11) % 2147483647;
    state = (state + (state % 65536) * (state % 32749)) % 2147483647;
  }
  return state;
}

const defaultRandom = (max) => Math.floor(Math.random() * max) + 1;

// Return a deterministic replacement for `defaultRandom`.
function seededRandom(seed) {
  const first = scramble(seed);
  let drawn = -1;
  return (max) => {
    drawn += 1;
    return ((drawn === 0 ? first : scramble(first + drawn)) % max) + 1;
  };
}

// A lazy Fisher-Yates shuffle: the last remaining row takes the position of the one that is drawn.
library.dealer = (options) => {
  const pool = poolForOptions(options ?? {});
  const random = isKeyInteger(options?.seed) ? seededRandom(options.seed) : (options?.random ?? defaultRandom);
  const moved = new Map();
  let remaining = pool.total;
  return () => {
    if (remaining === 0) return null;
    const index = random(remaining);
    if (!Number.isInteger(index) || index < 1 || index > remaining) {
      throw new RangeError(`random(${remaining}) gave ${index}: it must give a whole number from 1 to ${remaining}`);
    }
    const position = moved.get(index) ?? index;
    moved.set(index, moved.get(remaining) ?? remaining);
    remaining -= 1;
    return puzzleAt(pool, position);
  };
};

library.deal = (options) => library.dealer(options)();

// Without scores, a puzzle is harder if it needs fractions, or else if it has fewer solutions.
const difficultyKey = (puzzle) => puzzle.difficulty ?? Number(puzzle.needs_fractions) + 1 / (puzzle.n_distinct ?? 1);

library.rows = (options) => {
  const { rows } = poolForOptions(options ?? {});
  const puzzles = blocks.flatMap((block) => block.match(rows) ?? []).map(parseRow);
  return puzzles.sort((a, b) => difficultyKey(a) - difficultyKey(b));
};

const gcd = (a, b) => (b ? gcd(b, a % b) : a);

// Each day advances by a fixed stride. The stride is coprime to the number of rows, so the cycle visits them all.
library.daily = (day, options) => {
  if (!isKeyInteger(day)) throw new RangeError(`${day} is not a day: give a whole number, such as the days since 1970`);
  const pool = poolForOptions(options ?? {});
  if (!pool.total) return null;
  let stride = Math.floor(pool.total * 0.618) + 1;
  while (gcd(stride, pool.total) > 1) stride += 1;
  const strides = (day % pool.total) + pool.total;
  return puzzleAt(pool, ((scramble(options?.seed ?? 0) + strides * stride) % pool.total) + 1);
};
