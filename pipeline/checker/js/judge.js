// Gives the verdict on a reply. This follows expressions.py and judge.py.

function cardFault(side, hand, rules) {
  const rest = tableWithout(tableOf(hand, rules), side);
  if (!rest.numbers) return new Fault(hand.includes(rest) ? "overused" : "not_a_card", clipped(rest), hand.join(" "));
  return rest.numbers.length && rules.use_all !== false ? new Fault("unused", rest.numbers.join(" ")) : null;
}

function bestReading(tokens, hand, rules) {
  const sides = readingsOf(tokens, tableOf(hand, rules), false).map(postfix);
  return sides.find((side) => !operatorFault(side, rules) && !cardFault(side, hand, rules)) ?? sides[0];
}

// The first side that has the right cards, or else the one with most numbers.
// A lone number is the answer only if no side does any arithmetic.
function answerAmong(sides, hand, rules) {
  const size = (side) => side.filter(isNumber).length;
  const arithmetic = sides.filter((side) => size(side) > 1);
  const candidates = arithmetic.length ? arithmetic : sides;
  return (
    candidates.find((side) => !cardFault(side, hand, rules)) ??
    candidates.reduce((longest, side) => (size(side) > size(longest) ? side : longest))
  );
}

function judgeExpression(written, hand, target, rules) {
  const sides = sidesOf(written, rules).map((tokens) => bestReading(tokens, hand, rules));
  const answer = answerAmong(sides, hand, rules);
  const fault = operatorFault(answer, rules) ?? cardFault(answer, hand, rules);
  if (fault) throw fault;
  const value = legalValue(answer, rules);
  if (value !== target) throw new Fault("wrong_value", value, target);
  if (sides.some((side) => worth(side) !== target)) throw new Fault("wrong_claim", target);
}

function judgeSteps(steps, hand, target, rules) {
  const table = tablesAfter(steps, hand, rules).reduce((least, each) => (each.length < least.length ? each : least));
  if (rules.use_all !== false && table.length > 1) throw new Fault("left_on_table", table.join(" "));
  if (last(table) !== target) throw new Fault("wrong_value", last(table), target);
}

function numbersOnLeft(step) {
  const tokens = [...step.map(({ token }) => token), "="];
  return tokens.slice(0, tokens.indexOf("=")).filter(isNumber).length;
}

function firstFault({ readings, working }, hand, target, rules) {
  let asOne = new Fault("too_long", MAX_ANSWER);
  for (const reading of readings) {
    asOne = attempt(() => judgeExpression(reading, hand, target, rules));
    if (!asOne) return null;
  }
  const steps = hasToken(working ?? [], "=") ? stepsIn(working) : [];
  if (!steps.length) return asOne;
  const inSteps = attempt(() => judgeSteps(steps, hand, target, rules));
  const endsInAnAttempt = asOne.finding !== "unknown" && numbersOnLeft(last(steps)) >= hand.length;
  const hasSteps = steps.length > 1 && hasToken(steps[0], "=") && !endsInAnAttempt;
  return !inSteps || hasSteps || inSteps.finding === "chain" ? inSteps : asOne;
}

function wholeText(number) {
  if (!Number.isInteger(number) || Math.abs(number) > MAX_VALUE) {
    throw new RangeError(`${number} is not a card or a target: give a whole number from -${MAX_VALUE} to ${MAX_VALUE}`);
  }
  return `${number}`;
}

function handOf(cards) {
  if (!Array.isArray(cards) || cards.length === 0 || cards.length > MAX_SIZE) {
    throw new RangeError(`the hand must be a list of 1 to ${MAX_SIZE} cards, such as [3, 3, 8, 8]`);
  }
  return Array.from(cards, wholeText).sort((a, b) => a - b);
}

function languageOf(lang) {
  if (LANGUAGES.includes(lang ?? "en")) return lang ?? "en";
  throw new RangeError(`${lang} is not a language of the checker: choose ${LANGUAGES.join(" or ")}`);
}

function verdictOn({ finding, details, step }, lang) {
  const worded = (name, values) => FINDINGS[name].messages[lang].replace(/\{([0-9])\}/g, (_, place) => values[place]);
  const [{ reason }, message] = [FINDINGS[finding], worded(finding, details)];
  return { ok: reason === "ok", reason, message: step ? worded("in_step", [step, message]) : message };
}

// `solvable` is true, false, or a function that gives one of those. It matters only for "no solution".
function check(text, cards, target, rules, lang, solvable) {
  const [language, hand, goal] = [languageOf(lang), handOf(cards), wholeText(target ?? 24)];
  const said = attempt(() => {
    const found = findAnswer(textOf(text));
    const known = found.givesUp && typeof solvable === "function" ? solvable() : solvable;
    if (found.givesUp && typeof known === "boolean") return new Fault(known ? "has_solution" : "no_solution", goal);
    return firstFault(found, hand, goal, rules ?? {}) ?? new Fault("ok", goal);
  });
  return verdictOn(said, language);
}

// The tokens of any text, such as ["13", "*", "2"] for "K x 2". A page follows the typing with them.
function tokensIn(text, rules = {}) {
  return atomsOf(folded(text)).map((atom) => tokenUnder(rules, atom)).filter((token) => token !== SPACE);
}

// What a calculation is worth, as text such as "8/3", whatever the cards and the rules. It is null if it has no value.
function worthOf(text, rules = {}) {
  return attempt(() => evaluate(postfix(sidesOf(atomsOf(folded(text)), rules)[0]))).value ?? null;
}

// What the steps so far can leave: { tables }, each a list such as ["3", "8", "8/3"] that ends in the latest
// result. If a step is not legal, the verdict on it.
function tablesLeftBy(text, cards, rules, lang) {
  const [language, hand] = [languageOf(lang), handOf(cards)];
  const tables = attempt(() => {
    if (longerThan(text, MAX_ANSWER)) throw new Fault("too_long", MAX_ANSWER);
    const working = atomsOf(folded(text));
    const steps = stepsIn(working);
    if (!steps.length && working.some(({ token }) => token !== SPACE)) throw new Fault("empty");
    return tablesAfter(steps, hand, rules ?? {});
  });
  return tables instanceof Fault ? verdictOn(tables, language) : { tables };
}

// The operations of a stored solution, in order, with each number as text such as "8/3". One that stands before
// its operand, as a root does, has no `left`, and one that stands after it has no `right`. Give the cards if
// any is negative, so that its sign is not taken for an operation.
function operationsOf(expression, cards = []) {
  const rules = Object.fromEntries(OPERATIONS.map(({ rule }) => [rule, true]));
  const [tokens] = sidesOf(atomsOf(expression), rules);
  const hand = cards.map(String);
  const sides = readingsOf(tokens, tableOf(hand, {}), false).map(postfix);
  const fitting = sides.filter((side) => !cardFault(side, hand, { joins: true, use_all: false }));
  const [side = sides[0]] = fitting.sort((a, b) => copiesOf(SIGNS["-"], a) - copiesOf(SIGNS["-"], b));
  return evaluate(side).steps.map(({ token, operands, result }) => {
    const [first, second] = operands.map(shown);
    const [left, right] = second || token === "!" ? [first, second] : [undefined, first];
    return { left, symbol: operationOf(token).symbol, right, result: shown(result) };
  });
}
