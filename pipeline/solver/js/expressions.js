// Expression trees. A node is a single number (a leaf), or an operator with two child nodes. It stores its value
// as `number`, and its `effort`: how hard it is for a person, summed over its steps.

const OPERATOR_EFFORT = { "+": 2, "-": 3, "*": 3, "/": 5 };
const NEGATIVE_EFFORT = 50;
const FRACTION_EFFORT = 10000; // more than any whole-number expression can cost
const PRECEDENCE = { "+": 1, "-": 1, "*": 2, "/": 2 };

const leafNode = (number) => ({ number, effort: 0 });

// Return the effort of one step. A step is idle if it only uses up a card, as in 5 - 5, 24 + 0, 5 / 5 and 24 * 1.
// Idle steps are cheap, so that a solution with a small core wins, and free if their result is the target. Other
// steps cost more for a harder operator and for each extra digit.
function stepEffort(x, symbol, y, result, target) {
  const neutral = PRECEDENCE[symbol] === 1 ? "0" : "1";
  const isIdle = result.text === neutral || y.text === neutral || (x.text === neutral && symbol !== "/");
  const idleEffort = result.text === target.text ? 0 : 1;
  const extraDigits = x.text.length + y.text.length + result.text.length - 3;
  return (
    (isIdle ? idleEffort : OPERATOR_EFFORT[symbol] + extraDigits) +
    (isNegative(result) ? NEGATIVE_EFFORT : 0) +
    (isWhole(result) ? 0 : FRACTION_EFFORT)
  );
}

function operationNode(left, symbol, right, number, target) {
  const effort = left.effort + right.effort + stepEffort(left.number, symbol, right.number, number, target);
  return { number, effort, left, symbol, right };
}

// Return the node with less effort. Either may be missing. The first wins a tie.
const easier = (first, second) => (!first || (second && second.effort < first.effort) ? second : first);

function formatOperand(number, symbol) {
  const needsBrackets = isNegative(number) || (!isWhole(number) && PRECEDENCE[symbol] === 2);
  return needsBrackets ? `(${number.text})` : number.text;
}

// Format a tree as text, such as "8/(3-8/3)".
function formatExpression({ number, left, symbol, right }) {
  if (!symbol) return number.text;
  const formatChild = (node, minPrecedence) => {
    if (!node.symbol) return formatOperand(node.number, symbol);
    return PRECEDENCE[node.symbol] < minPrecedence ? `(${formatExpression(node)})` : formatExpression(node);
  };
  const isInverse = symbol === "-" || symbol === "/";
  return formatChild(left, PRECEDENCE[symbol]) + symbol + formatChild(right, PRECEDENCE[symbol] + (isInverse ? 1 : 0));
}

// Return the easiest operation whose operands are both leaves. A leaf has none.
function easiestFirstOperation(node) {
  if (!node.symbol) return null;
  return easier(easiestFirstOperation(node.left), easiestFirstOperation(node.right)) ?? node;
}

// Format the easiest first operation as a step, such as "3 - 8/3 = 1/3". A leaf gives a step such as "24 = 24".
function formatFirstStep(node) {
  const { left, symbol, right, number } = easiestFirstOperation(node) ?? node;
  if (!symbol) return `${number.text} = ${number.text}`;
  const [x, y] = [formatOperand(left.number, symbol), formatOperand(right.number, symbol)];
  return `${x} ${symbol} ${y} = ${number.text}`;
}
