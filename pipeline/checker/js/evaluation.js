// Evaluates one side of an equation, and checks it against the rules. A port of evaluation.py.

const findOperation = (token) => OPERATIONS.find(({ name }) => name === token);

// Returns a side's value as text, and each operation with its operands and result.
function evaluate(side) {
  const stack = [];
  const steps = [];
  for (const token of side) {
    if (isNumber(token)) {
      stack.push(parseFraction(token));
    } else if (token !== SIGNS["+"]) {
      const operands = stack.splice(-findOperation(token).operands);
      const result = APPLY[token](...operands);
      if (!result) throw new AnswerError(UNDEFINED_KEY_OF[token], ...operands.map(formatFraction).map(truncate));
      stack.push(result);
      steps.push({ token, operands, result });
    }
  }
  return { value: formatFraction(stack[0]), steps };
}

// Returns a side's value as text regardless of the rules, or undefined if it has none.
const tryEvaluate = (side) => tryCall(() => evaluate(side)).value;

function findOperatorError(side, rules) {
  for (const token of side) {
    if (token === SIGNS["+"]) return new AnswerError("sign", "+");
    if (token === SIGNS["-"] && !rules.signs) return new AnswerError("sign", "-");
    const operation = findOperation(token);
    if (operation && !isAllowed(operation, rules)) return new AnswerError("operator", token, formatOperators(rules));
  }
  return null;
}

function evaluateUnderRules(side, rules) {
  const { value, steps } = evaluate(side);
  const numbers = [...steps.map((step) => step.result), ...side.filter(isNumber).map(parseFraction)];
  const nonInteger = rules.fractions === false && numbers.find((number) => number.bottom !== 1n);
  if (nonInteger) throw new AnswerError("fraction", formatFraction(nonInteger));
  const negative = rules.negatives === false && numbers.find((number) => number.top < 0n);
  if (negative) throw new AnswerError("negative", formatFraction(negative));
  return value;
}
