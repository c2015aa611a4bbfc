// Judges a reply. A port of expressions.py and judge.py.

function findCardError(side, hand, rules) {
  const rest = take(initialTable(hand, rules), side);
  if (!rest.numbers) {
    return new AnswerError(hand.includes(rest) ? "overused" : "not_a_card", truncate(rest), hand.join(" "));
  }
  return rest.numbers.length && rules.use_all !== false ? new AnswerError("unused", rest.numbers.join(" ")) : null;
}

function bestInterpretation(tokens, hand, rules) {
  const sides = interpretations(tokens, initialTable(hand, rules), rules, false).map(toPostfix);
  return sides.find((side) => !findOperatorError(side, rules) && !findCardError(side, hand, rules)) ?? sides[0];
}

// Returns the first side with the right cards, or else the side with the most numbers.
// A lone number is chosen only if no side does any arithmetic.
function chooseSide(sides, hand, rules) {
  const countNumbers = (side) => side.filter(isNumber).length;
  const arithmetic = sides.filter((side) => countNumbers(side) > 1);
  const candidates = arithmetic.length ? arithmetic : sides;
  return (
    candidates.find((side) => !findCardError(side, hand, rules)) ??
    candidates.reduce((longest, side) => (countNumbers(side) > countNumbers(longest) ? side : longest))
  );
}

function judgeExpression(lexemes, hand, target, rules) {
  const sides = splitSides(lexemes, rules).map((tokens) => bestInterpretation(tokens, hand, rules));
  const answer = chooseSide(sides, hand, rules);
  const error = findOperatorError(answer, rules) ?? findCardError(answer, hand, rules);
  if (error) throw error;
  const value = evaluateUnderRules(answer, rules);
  if (value !== target) throw new AnswerError("wrong_value", value, target);
  if (sides.some((side) => tryEvaluate(side) !== target)) throw new AnswerError("wrong_claim", target);
}

function judgeSteps(steps, hand, target, rules) {
  const table = applySteps(steps, hand, rules).reduce((smallest, each) => (each.length < smallest.length ? each : smallest));
  if (rules.use_all !== false && table.length > 1) throw new AnswerError("left_on_table", table.join(" "));
  if (last(table) !== target) throw new AnswerError("wrong_value", last(table), target);
}

function countLeftNumbers(step) {
  const tokens = [...step.map(({ token }) => token), "="];
  return tokens.slice(0, tokens.indexOf("=")).filter(isNumber).length;
}

function findError({ candidates, stepLexemes }, hand, target, rules) {
  let asExpression = new AnswerError("too_long", MAX_ANSWER);
  for (const candidate of candidates) {
    asExpression = tryCall(() => judgeExpression(candidate, hand, target, rules));
    if (!asExpression) return null;
  }
  const steps = hasToken(stepLexemes ?? [], "=") ? splitSteps(stepLexemes) : [];
  if (!steps.length) return asExpression;
  const asSteps = tryCall(() => judgeSteps(steps, hand, target, rules));
  const endsInFullAnswer = asExpression.key !== "unknown" && countLeftNumbers(last(steps)) >= hand.length;
  const hasSteps = steps.length > 1 && hasToken(steps[0], "=") && !endsInFullAnswer;
  return !asSteps || hasSteps || asSteps.key === "chain" ? asSteps : asExpression;
}

// Returns a card or a target as text. It must be an integer within the limits.
function validateNumber(number) {
  if (!Number.isInteger(number) || Math.abs(number) > MAX_VALUE) {
    throw new RangeError(`${number} is not a card or a target: give a whole number from -${MAX_VALUE} to ${MAX_VALUE}`);
  }
  return `${number}`;
}

function validateHand(cards) {
  if (!Array.isArray(cards) || cards.length === 0 || cards.length > MAX_SIZE) {
    throw new RangeError(`the hand must be a list of 1 to ${MAX_SIZE} cards, such as [3, 3, 8, 8]`);
  }
  return Array.from(cards, validateNumber).sort((a, b) => a - b);
}

function validateLanguage(lang) {
  if (LANGUAGES.includes(lang ?? "en")) return lang ?? "en";
  throw new RangeError(`${lang} is not a language of the checker: choose ${LANGUAGES.join(" or ")}`);
}

function makeVerdict({ key, details, step }, lang) {
  const formatMessage = (id, values) => MESSAGES[id].templates[lang].replace(/\{([0-9])\}/g, (_, index) => values[index]);
  const [{ reason }, message] = [MESSAGES[key], formatMessage(key, details)];
  return { ok: reason === "ok", reason, message: step ? formatMessage("in_step", [step, message]) : message };
}

// `solvable` is a boolean, or a function that returns one. It is used only if the reply says "no solution".
function check(text, cards, target, rules, lang, solvable) {
  const [language, hand, targetText] = [validateLanguage(lang), validateHand(cards), validateNumber(target ?? 24)];
  const result = tryCall(() => {
    const extracted = extractAnswer(replyText(text));
    const isSolvable = extracted.claimsNoSolution && typeof solvable === "function" ? solvable() : solvable;
    if (extracted.claimsNoSolution && typeof isSolvable === "boolean") {
      return new AnswerError(isSolvable ? "has_solution" : "no_solution", targetText);
    }
    return findError(extracted, hand, targetText, rules ?? {}) ?? new AnswerError("ok", targetText);
  });
  return makeVerdict(result, language);
}

// Returns the value of a calculation as text such as "8/3", or null if it has none. The cards are not checked.
function valueOfText(text, rules = {}) {
  return tryCall(() => evaluate(toPostfix(splitSides(tokenize(normalize(text)), rules)[0]))).value ?? null;
}

// Applies the steps so far. Returns { tables }, with every possible table as a list such as ["3", "8", "8/3"]
// that ends with the latest result. If a step is illegal, returns its verdict instead.
function replaySteps(text, cards, rules, lang) {
  const [language, hand] = [validateLanguage(lang), validateHand(cards)];
  const tables = tryCall(() => {
    if (isLongerThan(text, MAX_ANSWER)) throw new AnswerError("too_long", MAX_ANSWER);
    const lexemes = tokenize(normalize(text));
    const steps = splitSteps(lexemes);
    if (!steps.length && withoutSpaces(lexemes).length) throw new AnswerError("empty");
    return applySteps(steps, hand, rules ?? {});
  });
  return tables instanceof AnswerError ? makeVerdict(tables, language) : { tables };
}

// Returns the operations of a stored solution in order, with each number as text such as "8/3". A prefix
// operator, such as a root, has no `left`, and a postfix operator has no `right`. Pass the cards if any is
// negative, so that its sign is not parsed as an operation.
function operationsOf(expression, cards = []) {
  const rules = Object.fromEntries(OPERATIONS.map(({ rule }) => [rule, true]));
  const [tokens] = splitSides(tokenize(expression), rules);
  const hand = cards.map(String);
  const sides = interpretations(tokens, initialTable(hand, {}), {}, false).map(toPostfix);
  const valid = sides.filter((side) => !findCardError(side, hand, { joins: true, use_all: false }));
  const [side = sides[0]] = valid.sort((a, b) => countOf(SIGNS["-"], a) - countOf(SIGNS["-"], b));
  return evaluate(side).steps.map(({ token, operands, result }) => {
    const [first, second] = operands.map(formatFraction);
    const [left, right] = second || token === "!" ? [first, second] : [undefined, first];
    return { left, symbol: findOperation(token).symbol, right, result: formatFraction(result) };
  });
}
