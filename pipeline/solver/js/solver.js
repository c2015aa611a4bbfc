// Searches on from a player's steps, a little at a time. This follows hints.py.

function ascending(texts) {
  const order = (x, y) => (x.text === y.text ? 0 : isNegative(calculate(x, "-", y)) ? -1 : 1);
  return texts.map(numberOf).sort(order);
}

// A number as JSON holds it exactly: a whole one as a number, and any other as text such as "8/3".
const plainValue = ({ text }) => (/^-?[0-9]{1,15}$/.test(text) ? Number(text) : text);

function stepsText(steps) {
  const lines = Array.isArray(steps) ? steps : [steps ?? ""];
  if (lines.every((line) => typeof line === "string")) return lines.join("\n");
  throw new RangeError('the steps must be text, such as "8/3 = 8/3", or a list of texts');
}

// Whether the search would find every way that the rules allow, so that finding none proves that there is none.
// It knows only + - * /. A minus sign on its own makes nothing new until a number is negative.
function isSearchable(table, target, rules) {
  if (table.length > MAX_SEARCHED || HOUSE_OPERATIONS.some((rule) => rules[rule])) return false;
  if (isNegative(table[0]) && rules.negatives === false) return false; // the hand itself breaks the rules
  return !(rules.signs && (isNegative(table[0]) || target < 0));
}

function* findings(tables, isComplete, target, rules, allowance) {
  const found = (possible, table, way) => ({
    possible,
    step: way ? firstStepOf(way) : null,
    left: table.map(plainValue),
    solution: way ? expressionOf(way) : null,
  });
  if (isComplete) return found(true, tables[0]);
  for (const table of tables) {
    const way = yield* easiestWay(table, numberOf(`${target}`), rules, allowance);
    if (way) return found(true, table, way);
  }
  return found(false, tables[0]);
}

// Begins a search, and returns the function that advances it, or null if this solver does not take the puzzle.
// `advance(maxSteps)` gives null until the search is over, and then { possible, step, left, solution }.
// A bad card, or a step that is not legal, throws a RangeError. For a step, it has the checker's `reason`.
// Steps that can be read in several ways leave several tables. Given `onlyTable`, the others are not searched.
function search(cards, target, rules, steps, lang, onlyTable) {
  const [text, goal] = [stepsText(steps), target ?? 24];
  const isComplete = check(text, cards, goal, rules, lang).ok;
  const left = check.tablesLeftBy(text, cards, rules, lang);
  if (!left.tables && !isComplete) throw Object.assign(new RangeError(left.message), { reason: left.reason });
  // The smallest table comes first, so that each hint that is followed brings the end nearer.
  const tables = (onlyTable ? [onlyTable] : left.tables ?? [[`${goal}`]]).map(ascending).sort((a, b) => a.length - b.length);
  if (!isComplete && !tables.every((table) => isSearchable(table, goal, rules ?? {}))) return null;

  const allowance = { steps: 0 };
  const work = findings(tables, isComplete, goal, rules ?? {}, allowance);
  let found = null;
  return function advance(maxSteps) {
    allowance.steps = maxSteps ?? Infinity;
    if (typeof allowance.steps !== "number" || !(allowance.steps >= 0)) {
      throw new RangeError(`${maxSteps} is not a number of steps: give 0 or more`);
    }
    found ??= work.next().value ?? null;
    return found;
  };
}
