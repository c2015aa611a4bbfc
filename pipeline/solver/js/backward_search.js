// Finds the easiest expression that makes a target. The search is exhaustive, so finding none proves there is none.
//
// A part is a subset of the numbers. Each small part gets a table of its values, with the easiest expression for each.
// A larger part is searched backwards: it is split in two, and each value of the smaller half determines what the
// other half must make. For 3 3 8 8 and 24, splitting off an 8 asks whether 3 3 8 makes 16, 32, 3, 192 or 1/3.
//
// Trying one pair of numbers with every operator is one step of work. The generators yield whenever the `budget`
// of steps runs out, and continue from there when they are resumed.

// The operations that combine two halves, each with its inverse. `swapped` puts the smaller half on the left.
const MOVES = [
  { symbol: "+", undo: "-" },
  { symbol: "*", undo: "/" },
  { symbol: "-", undo: "+" },
  { symbol: "-", undo: "-", swapped: true },
  { symbol: "/", undo: "*" },
  { symbol: "/", undo: "/", swapped: true },
];

// Return whether a solution can need a negative step or a unary minus. Otherwise 9-(3-5) can be written as 9+5-3.
function canNeedNegatives(numbers, target, { operators = "+-*/" }) {
  return isNegative(numbers[0]) || isNegative(target) || (operators.includes("-") && !operators.includes("+"));
}

// `numbers` must be sorted, so that parts with equal numbers share a key.
function* findEasiest(numbers, target, rules, budget) {
  const moves = MOVES.filter(({ symbol }) => (rules.operators ?? symbol).includes(symbol));
  const allowsFractions = rules.fractions !== false;
  const allowsNegatives = rules.negatives !== false && canNeedNegatives(numbers, target, rules);
  const maxTableSize = Math.max(1, numbers.length - 2);
  const parts = new Map();

  function legalResult(x, symbol, y) {
    if (symbol === "/" && isZero(y)) return null;
    const result = calculate(x, symbol, y);
    return (allowsFractions || isWhole(result)) && (allowsNegatives || !isNegative(result)) ? result : null;
  }

  function combine(largerNode, { symbol, swapped }, smallerNode) {
    const [left, right] = swapped ? [smallerNode, largerNode] : [largerNode, smallerNode];
    const result = legalResult(left.number, symbol, right.number);
    return result && operationNode(left, symbol, right, result, target);
  }

  function getPart(members) {
    const key = members.map(({ text }) => text).join(" ");
    if (!parts.has(key)) parts.set(key, { members, splits: null, table: null });
    return parts.get(key);
  }

  // Return the distinct splits into a smaller and a larger half. The bits of `mask` select the smaller half.
  function getSplits(part) {
    if (part.splits) return part.splits;
    const seen = new Set();
    part.splits = [];
    for (let mask = 1; mask < 2 ** part.members.length - 1; mask++) {
      const half = (bit) => getPart(part.members.filter((_, index) => ((mask >> index) & 1) === bit));
      const [smaller, larger] = [half(1), half(0)];
      if (smaller.members.length > larger.members.length || seen.has(smaller)) continue;
      seen.add(smaller).add(larger);
      part.splits.push({ smaller, larger });
    }
    return part.splits;
  }

  function* getValueTable(part) {
    if (part.table) return part.table;
    const table = new Map();
    const keep = (node) => node && table.set(node.number.text, easier(table.get(node.number.text), node));
    if (part.members.length === 1) keep(leafNode(part.members[0]));
    for (const { smaller, larger } of getSplits(part)) {
      const [smallerTable, largerTable] = [yield* getValueTable(smaller), yield* getValueTable(larger)];
      for (const smallerNode of smallerTable.values()) {
        for (const largerNode of largerTable.values()) {
          while (budget.steps <= 0) yield;
          budget.steps -= 1;
          for (const move of moves) keep(combine(largerNode, move, smallerNode));
        }
      }
    }
    part.table = table;
    return table;
  }

  // Return a lone card, or the sum or the product of a part, either of which is always legal.
  const anyExpression = (part) => part.members.map(leafNode).reduce((node, next) => combine(node, moves[0], next));

  // Return the easiest expression for the goal that combines `smallerNode` with the larger half.
  function* solveWithOperand(smallerNode, larger, goal) {
    const known = smallerNode.number;
    let best = null;
    for (const move of moves) {
      let largerNode;
      if (isZero(known) && PRECEDENCE[move.symbol] === 2) {
        // Zero times anything is zero. So is zero divided by several cards, which are then split off one at a time.
        const givesZero = move.symbol === "*" || (move.swapped && larger.members.length === 1);
        largerNode = givesZero && isZero(goal) ? anyExpression(larger) : null;
      } else {
        const needed = move.swapped ? legalResult(known, move.undo, goal) : legalResult(goal, move.undo, known);
        largerNode = needed && (yield* solvePart(larger, needed));
      }
      if (largerNode) best = easier(best, combine(largerNode, move, smallerNode));
    }
    return best;
  }

  function* solvePart(part, goal) {
    if (part.members.length <= maxTableSize) return (part.table ?? (yield* getValueTable(part))).get(goal.text);
    let best = null;
    for (const { smaller, larger } of getSplits(part)) {
      for (const smallerNode of (yield* getValueTable(smaller)).values()) {
        while (budget.steps <= 0) yield;
        budget.steps -= 1;
        best = easier(best, yield* solveWithOperand(smallerNode, larger, goal));
      }
    }
    return best;
  }

  const whole = getPart(numbers);
  if (rules.use_all !== false) return yield* solvePart(whole, target);
  // Cards may be left out. Stop at the smallest size of part that has a solution without fractions.
  const usable = new Set([whole, ...getSplits(whole).flatMap(({ smaller, larger }) => [smaller, larger])]);
  let best = null;
  for (let size = 1; size <= numbers.length && !(best && best.effort < FRACTION_EFFORT); size++) {
    for (const part of usable) {
      if (part.members.length === size) best = easier(best, yield* solvePart(part, target));
    }
  }
  return best;
}
