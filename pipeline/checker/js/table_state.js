// Tracks the numbers that an answer may still use, and matches its tokens to them. A port of table_state.py.

const initialTable = (hand, rules) => ({ numbers: hand, joinable: hand.filter((card) => rules.joins && card.length === 1) });
const countOf = (item, list) => list.filter((each) => each === item).length;

// Returns the table without the numbers that a side uses, or else the first number that it lacks.
function take(table, side) {
  const [numbers, joinable] = [[...table.numbers], [...table.joinable]];
  for (const number of side.filter(isNumber)) {
    const isJoined = !numbers.includes(number);
    for (const taken of isJoined ? number : [number]) {
      if (isJoined && !joinable.includes(taken)) return number;
      numbers.splice(numbers.indexOf(taken), 1);
      if (isJoined || countOf(taken, joinable) > countOf(taken, numbers)) joinable.splice(joinable.indexOf(taken), 1);
    }
  }
  return { numbers, joinable };
}

// Returns the replacement tokens and the end index of each number that is spelled from `start`.
function numbersAt(tokens, start, inStep) {
  const before = tokens[start - 1] ?? "(";
  const [signed, followsOperand] = [tokens[start] === "-", /[0-9!)\]}]$/.test(before)];
  return (signed ? NUMBER_FORMS : NUMBER_FORMS.slice(0, 3)).flatMap((form) => {
    const end = start + signed + form.length;
    const shape = tokens.slice(start + signed, end).map((token) => (isNumber(token) ? "n" : token));
    const isBareFraction = form.join(" ") === "n / n";
    if (shape.join(" ") !== form.join(" ")) return [];
    if ((signed || isBareFraction) && ["^", "!"].includes(tokens[end])) return [];
    if (isBareFraction && TIGHT_OPERATORS.includes(before) && !(inStep && before === "/")) return [];
    const value = tryEvaluate(toPostfix(tokens.slice(start, end)));
    const parts = tokens.slice(start, end).filter(isNumber);
    const isKnown = value && (parts.length === 1 || parts.join("/") === value.replace("-", "") || (inStep && value.includes("/")));
    return isKnown ? [[signed && followsOperand ? ["+", value] : [value], end]] : [];
  });
}

function interpretations(tokens, { numbers }, rules, inStep, limit = MAX_INTERPRETATIONS) {
  if (!/[-/]/.test(numbers.join()) && !tokens.join().includes(".")) return [tokens];
  if (tokens.filter(isNumber).length > 2 * numbers.length) return [tokens];
  const matches = tokens.map((_, index) => numbersAt(tokens, index, inStep));
  const found = [];
  const pending = [[[], 0]];
  while (pending.length && found.length < limit) {
    const [prefix, index] = pending.pop();
    if (index === tokens.length) {
      found.push(prefix);
      continue;
    }
    const asWritten = pending.length;
    pending.push([[...prefix, tokens[index]], index + 1]);
    for (const [replacement, end] of matches[index]) {
      const isAvailable = countOf(last(replacement), prefix) < countOf(last(replacement), numbers);
      const adds = replacement[0] === "+";
      if (!isAvailable || replacement.join() === tokens[index] || (adds && !isAllowed({ name: "+" }, rules))) continue;
      const maySubtract = adds && numbers.includes(last(replacement).slice(1));
      pending.splice(maySubtract ? asWritten : pending.length, 0, [[...prefix, ...replacement], end]);
    }
  }
  return found;
}
