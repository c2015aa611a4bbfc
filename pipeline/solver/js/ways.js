// A way is an expression: a lone number, or two ways and an operator. It knows its value, as `number`, and the
// effort that it costs a person, which is the sum of the efforts of its steps.

const OPERATOR_EFFORT = { "+": 2, "-": 3, "*": 3, "/": 5 };
const NEGATIVE_EFFORT = 50;
const FRACTION_EFFORT = 10000; // more than any way in whole numbers can cost
const BINDING = { "+": 1, "-": 1, "*": 2, "/": 2 };

const loneWay = (number) => ({ number, effort: 0 });

// A step is idle if it only spends a card, as 5 - 5, 24 + 0, 5 / 5 and 24 * 1 do. Idle steps are cheap, so a
// solution with a small core wins, and they are cheapest once the target is made. Other steps cost more for a
// harder operator and for each further digit.
function effortOf(x, symbol, y, result, target) {
  const neutral = BINDING[symbol] === 1 ? "0" : "1";
  const isIdle = result.text === neutral || y.text === neutral || (x.text === neutral && symbol !== "/");
  const idleEffort = result.text === target.text ? 0 : 1;
  const furtherDigits = x.text.length + y.text.length + result.text.length - 3;
  return (
    (isIdle ? idleEffort : OPERATOR_EFFORT[symbol] + furtherDigits) +
    (isNegative(result) ? NEGATIVE_EFFORT : 0) +
    (isWhole(result) ? 0 : FRACTION_EFFORT)
  );
}

function joinedWay(left, symbol, right, number, target) {
  const effort = left.effort + right.effort + effortOf(left.number, symbol, right.number, number, target);
  return { number, effort, left, symbol, right };
}

// The easier of two ways, either of which may be missing. The first wins a tie.
const easier = (first, second) => (!first || (second && second.effort < first.effort) ? second : first);

function operandText(number, symbol) {
  const needsBrackets = isNegative(number) || (!isWhole(number) && BINDING[symbol] === 2);
  return needsBrackets ? `(${number.text})` : number.text;
}

// A way as one expression, such as "8/(3-8/3)".
function expressionOf({ number, left, symbol, right }) {
  if (!symbol) return number.text;
  const side = (way, leastBinding) => {
    if (!way.symbol) return operandText(way.number, symbol);
    return BINDING[way.symbol] < leastBinding ? `(${expressionOf(way)})` : expressionOf(way);
  };
  const isInverse = symbol === "-" || symbol === "/";
  return side(left, BINDING[symbol]) + symbol + side(right, BINDING[symbol] + (isInverse ? 1 : 0));
}

// The easiest of the operations that can come first. A lone number has none.
function firstOperationOf(way) {
  if (!way.symbol) return null;
  return easier(firstOperationOf(way.left), firstOperationOf(way.right)) ?? way;
}

// That operation as a step, such as "3 - 8/3 = 1/3". A target that is on the table only has to be named.
function firstStepOf(way) {
  const { left, symbol, right, number } = firstOperationOf(way) ?? way;
  if (!symbol) return `${number.text} = ${number.text}`;
  const [x, y] = [operandText(left.number, symbol), operandText(right.number, symbol)];
  return `${x} ${symbol} ${y} = ${number.text}`;
}
