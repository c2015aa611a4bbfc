// Finds the easiest way to make a goal from some numbers. It leaves nothing out, so finding none is a proof.
//
// A part is some of the numbers. Each small part gets a table of the easiest way to every value that it makes.
// A larger part is searched backwards: it is split in two, and each value of the smaller half says what the
// other half must make. For 3 3 8 8 and 24, splitting off an 8 asks whether 3 3 8 makes 16, 32, 3, 192 or 1/3.
//
// Trying one pair of numbers with every operator is one step of work. The generators pause whenever the
// `allowance` of steps is spent, and go on from there when they are resumed.

// Each operation on the two halves, with the operation that undoes it. `swapped` puts the smaller half first.
const MOVES = [
  { symbol: "+", undo: "-" },
  { symbol: "*", undo: "/" },
  { symbol: "-", undo: "+" },
  { symbol: "-", undo: "-", swapped: true },
  { symbol: "/", undo: "*" },
  { symbol: "/", undo: "/", swapped: true },
];

// `numbers` must be ascending, so that parts with equal numbers have one key.
function* easiestWay(numbers, target, rules, allowance) {
  const moves = MOVES.filter(({ symbol }) => (rules.operators ?? symbol).includes(symbol));
  const allowsFractions = rules.fractions !== false;
  // If the numbers and the target are all 0 or more, no negative step is ever needed.
  const allowsNegatives = rules.negatives !== false && (isNegative(numbers[0]) || isNegative(target));
  const largestTabled = Math.max(1, numbers.length - 2);
  const parts = new Map();

  function legalResult(x, symbol, y) {
    if (symbol === "/" && isZero(y)) return null;
    const result = calculate(x, symbol, y);
    return (allowsFractions || isWhole(result)) && (allowsNegatives || !isNegative(result)) ? result : null;
  }

  function joined(ofLarger, { symbol, swapped }, ofSmaller) {
    const [left, right] = swapped ? [ofSmaller, ofLarger] : [ofLarger, ofSmaller];
    const result = legalResult(left.number, symbol, right.number);
    return result && joinedWay(left, symbol, right, result, target);
  }

  function partOf(members) {
    const key = members.map(({ text }) => text).join(" ");
    if (!parts.has(key)) parts.set(key, { members, splits: null, table: null });
    return parts.get(key);
  }

  // Each different pair of a smaller and a larger half. The bits of `choice` say which members are in the smaller.
  function splitsOf(part) {
    if (part.splits) return part.splits;
    const seen = new Set();
    part.splits = [];
    for (let choice = 1; choice < 2 ** part.members.length - 1; choice++) {
      const half = (bit) => partOf(part.members.filter((_, place) => ((choice >> place) & 1) === bit));
      const [smaller, larger] = [half(1), half(0)];
      if (smaller.members.length > larger.members.length || seen.has(smaller)) continue;
      seen.add(smaller).add(larger);
      part.splits.push({ smaller, larger });
    }
    return part.splits;
  }

  function* tableOf(part) {
    if (part.table) return part.table;
    const table = new Map();
    const keep = (way) => way && table.set(way.number.text, easier(table.get(way.number.text), way));
    if (part.members.length === 1) keep(loneWay(part.members[0]));
    for (const { smaller, larger } of splitsOf(part)) {
      const [smallerTable, largerTable] = [yield* tableOf(smaller), yield* tableOf(larger)];
      for (const ofSmaller of smallerTable.values()) {
        for (const ofLarger of largerTable.values()) {
          while (allowance.steps <= 0) yield;
          allowance.steps -= 1;
          for (const move of moves) keep(joined(ofLarger, move, ofSmaller));
        }
      }
    }
    part.table = table;
    return table;
  }

  // The sum or the product of a part, which is always legal.
  const anyWay = (part) => part.members.map(loneWay).reduce((way, next) => joined(way, moves[0], next));

  // The easiest way to the goal in which the smaller half is worth what `ofSmaller` makes.
  function* wayWith(ofSmaller, larger, goal) {
    const known = ofSmaller.number;
    let best = null;
    for (const move of moves) {
      let ofLarger;
      if (isZero(known) && BINDING[move.symbol] === 2) {
        // Zero times anything is zero, and dividing makes nothing more.
        ofLarger = move.symbol === "*" && isZero(goal) ? anyWay(larger) : null;
      } else {
        const needed = move.swapped ? legalResult(known, move.undo, goal) : legalResult(goal, move.undo, known);
        ofLarger = needed && (yield* wayTo(larger, needed));
      }
      if (ofLarger) best = easier(best, joined(ofLarger, move, ofSmaller));
    }
    return best;
  }

  function* wayTo(part, goal) {
    if (part.members.length <= largestTabled) return (part.table ?? (yield* tableOf(part))).get(goal.text);
    let best = null;
    for (const { smaller, larger } of splitsOf(part)) {
      for (const ofSmaller of (yield* tableOf(smaller)).values()) {
        while (allowance.steps <= 0) yield;
        allowance.steps -= 1;
        best = easier(best, yield* wayWith(ofSmaller, larger, goal));
      }
    }
    return best;
  }

  const whole = partOf(numbers);
  if (rules.use_all !== false) return yield* wayTo(whole, target);
  // Any part will do. The smallest ones that need no fraction are taken.
  const usable = new Set([whole, ...splitsOf(whole).flatMap(({ smaller, larger }) => [smaller, larger])]);
  let best = null;
  for (let size = 1; size <= numbers.length && !(best && best.effort < FRACTION_EFFORT); size++) {
    for (const part of usable) {
      if (part.members.length === size) best = easier(best, yield* wayTo(part, target));
    }
  }
  return best;
}
