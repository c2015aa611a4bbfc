// Parses an extracted answer into postfix order. A port of parser.py.

const ROOT = "\u221a";

const isAllowed = ({ name, rule }, rules) => (rule ? Boolean(rules[rule]) : (rules.operators ?? name).includes(name));
const formatOperators = (rules) => (
  [...new Set(OPERATIONS.filter((each) => isAllowed(each, rules)).map((each) => each.symbol))].join(" ")
);
const resolveToken = (rules, { token, raw }) => (rules.faces && FACE_LETTERS.includes(raw) ? `${rules.faces}` : token);

function stripDecoration(lexemes, rules) {
  const followsResult = (index) => lexemes[index].token === "!" && index > 2 && lexemes[index - 2].token === "=";
  const isExclamation = (index) => followsResult(index) && !(rules.factorials && /^[0-9]$/.test(lexemes[index - 1].token));
  let [start, end] = [0, lexemes.length];
  while (end && ([STOP, STARS].includes(lexemes[end - 1].token) || isExclamation(end - 1))) end--;
  while (start < end && lexemes[start].token === STARS) start++;
  if (start < end && lexemes[start].token === "=") start++;
  if (start < end && lexemes[end - 1].token === "=") end--;
  return lexemes.slice(start, end);
}

function isEquationInBrackets(lexemes) {
  if (!hasToken(lexemes, "=") || CLOSER_OF[lexemes[0].token] !== last(lexemes).token) return false;
  let depth = 0;
  return lexemes.slice(0, -1).every(({ token }) => (depth += (token in CLOSER_OF) - ")]}".includes(token)));
}

function cleanTokens(answer, rules) {
  const word = answer.find(({ token }) => token === WORD);
  if (word) throw new AnswerError("unknown", truncate(word.raw));
  let lexemes = stripDecoration(withoutSpaces(answer), rules);
  while (isEquationInBrackets(lexemes)) lexemes = stripDecoration(lexemes.slice(1, -1), rules);
  if (!hasNumber(lexemes)) throw new AnswerError("empty");
  const tokens = [];
  lexemes.forEach(({ token, raw }, index) => {
    if (token === STOP) throw new AnswerError("unknown", raw);
    const following = lexemes[index + 1]?.token ?? "=";
    if (token === STARS && [last(tokens) ?? "=", following].includes("=")) return;
    const [rule, isHigherRoot] = [HOUSE_RULE_OF[token], raw === "\\sqrt" && following === "["];
    if (token === FORBIDDEN || isHigherRoot || (rule && !rules[rule])) {
      throw new AnswerError("operator", raw, formatOperators(rules));
    }
    tokens.push(token === STARS ? "^" : resolveToken(rules, { token, raw }));
  });
  return tokens;
}

// Converts a side to postfix order by the shunting-yard algorithm. `stack` holds operators and open brackets.
function toPostfix(tokens) {
  const side = [];
  const stack = [];
  let expected = "operand";

  function popOperators(minPrecedence) {
    while (PRECEDENCE[last(stack)] >= minPrecedence) side.push(stack.pop().replace(SQRT_CALL, ROOT));
  }

  function push(symbol) {
    stack.push(symbol);
    expected = "operand";
  }

  function closeBracket(bracket) {
    popOperators(1);
    const opener = stack.pop();
    if (CLOSER_OF[opener] !== bracket) throw new AnswerError("brackets");
    if (opener === "denominator") side.push("/");
    if (opener !== "numerator" && last(stack) === SQRT_CALL) side.push(stack.pop().replace(SQRT_CALL, ROOT));
    expected = opener === "numerator" ? "denominator" : "operator";
  }

  tokens.forEach((token, index) => {
    if (expected === "operator" && !INFIX.includes(token) && !"!)]}".includes(token)) {
      if (isNumber(token) && isNumber(tokens[index - 1])) throw new AnswerError("no_operator", truncate(token));
      popOperators(PRECEDENCE["*"]); // implicit multiplication
      push("*");
    }

    if (expected === "numerator" || expected === "denominator") {
      if (token !== "{") throw new AnswerError("bad_fraction");
      push(expected);
    } else if (expected === "operator" && token === "!") {
      side.push(token);
    } else if (expected === "operator" && INFIX.includes(token)) {
      popOperators(PRECEDENCE[token] + (token === "^" ? 1 : 0)); // "^" is right-associative
      push(token);
    } else if (expected === "operator") {
      closeBracket(token);
    } else if (isNumber(token)) {
      side.push(token);
      expected = "operator";
    } else if (token === FRACTION) {
      expected = "numerator";
    } else if (SIGNS[token] || CLOSER_OF[token] || [ROOT, SQRT_CALL].includes(token)) {
      push(SIGNS[token] ?? token);
    } else {
      throw new AnswerError("no_number", token);
    }
  });

  if (expected !== "operator") throw new AnswerError(expected === "operand" ? "unfinished" : "bad_fraction");
  popOperators(1);
  if (stack.length) throw new AnswerError("brackets");
  return side;
}

function splitSides(answer, rules) {
  const sides = [[]];
  for (const token of cleanTokens(answer, rules)) {
    if (token === "=") sides.push([]);
    else last(sides).push(token);
  }
  return sides;
}
