// Validates an answer that is written in steps. A port of steps.py.

function isBracketedNote(lexemes, index) {
  const rest = [...lexemes.slice(index + 1), { token: STOP }, { token: STOP }];
  if (lexemes[index].token === "(" && rest[0].token === WORD) return true;
  const before = last(lexemes.slice(Math.max(index - 2, 0), index).filter(({ raw }) => raw !== " "));
  const end = rest.findIndex(({ token, raw }) => !(isNumber(token) || NOTE_PUNCTUATION.includes(raw)));
  const after = rest.slice(end + 1).find(({ raw }) => raw !== " ");
  const isContinued = [...CALCULATION_TOKENS, "=", ...CLOSE_BRACKETS].includes(after.token);
  return Boolean(before) && isNumber(before.token) && CLOSE_BRACKETS.includes(rest[end].token) && !isContinued;
}

function stripListBrackets(steps) {
  const bracketBalance = (step) => step.reduce((depth, { token }) => depth + (token === "[") - (token === "]"), 0);
  if (steps.length < 2 || bracketBalance(steps[0]) !== 1 || bracketBalance(last(steps)) !== -1) return steps;
  const [opening, closing] = [steps[0], last(steps)].map((step) => step.map(({ token }) => token));
  const first = steps[0].slice(opening.indexOf("[") + 1);
  return [first, ...steps.slice(1, -1), last(steps).slice(0, closing.lastIndexOf("]"))];
}

function stripNotes(lexemes) {
  let depth = 0; // the bracket depth inside a note
  return lexemes.flatMap((lexeme, index) => {
    const { token, raw } = lexeme;
    const opensNote = OPEN_BRACKETS.includes(token) && isBracketedNote(lexemes, index);
    const inNote = raw !== "\n" && (depth > 0 || opensNote || NOTE_STARTS.includes(raw));
    if (inNote && !depth && !opensNote) depth = lexemes.length;
    depth = inNote ? depth + OPEN_BRACKETS.includes(token) - CLOSE_BRACKETS.includes(token) : 0;
    if (!inNote) return [lexeme];
    return depth ? [] : [{ ...lexeme, token: SPACE, raw: " " }];
  });
}

function stripBullet(clause) {
  const shape = clause.slice(0, 5).map(({ token }) => (isNumber(token) ? "n" : token === SPACE ? " " : token[0])).join("");
  return clause.slice(BULLETS.find((bullet) => shape.startsWith(bullet))?.replace(/n$/, "").length ?? 0);
}

const endsWithResult = (clause) => last(clause)?.token === SPACE && hasToken(clause, "=") && isNumber(last(withoutSpaces(clause)).token);

function startsCalculation(lexemes, index) {
  const [{ token }, followsSpace] = [lexemes[index], lexemes[index - 1].raw === " "];
  if (token !== "(" || !followsSpace) return isNumber(token) || (followsSpace && ROOT_TOKENS.includes(token));
  const ahead = lexemes.slice(index).filter(({ raw }) => raw !== " ").map((lexeme) => lexeme.token);
  const after = ahead.includes(")") && ahead[ahead.indexOf(")") + 1];
  return Boolean(after) && (CALCULATION_TOKENS.includes(after) || isNumber(after));
}

function splitClauses(lexemes) {
  const clauses = [[]];
  stripNotes(lexemes).forEach((lexeme, index, kept) => {
    if (lexeme.token === STOP || STEP_SEPARATORS.includes(lexeme.raw)) clauses.push([]);
    else if (endsWithResult(last(clauses)) && startsCalculation(kept, index)) clauses.push([lexeme]);
    else if (last(clauses).length || lexeme.token !== SPACE) last(clauses).push(lexeme);
  });
  return clauses;
}

function splitSteps(lexemes) {
  const steps = splitClauses(lexemes).filter((clause) => isCalculation(clause) || hasToken(clause, "=")).map(stripBullet);
  return stripListBrackets(steps.map((step) => (findCalculation(step).length ? findCalculation(step) : step)));
}

function isNextStep(claim, table) {
  return claim.includes(last(table.numbers)) && claim.filter(isNumber).length > 1 && Boolean(take(table, claim).numbers);
}

function applyInterpretation(left, claims, table, rules) {
  const side = toPostfix(left);
  const [error, rest] = [findOperatorError(side, rules), take(table, side)];
  if (error) throw error;
  if (!rest.numbers) {
    throw new AnswerError(table.numbers.includes(rest) ? "too_few_on_table" : "not_on_table", truncate(rest), table.numbers.join(" "));
  }
  const value = evaluateUnderRules(side, rules);
  if (!claims.length) throw new AnswerError("no_result", value);
  const reached = { ...rest, numbers: [...rest.numbers, value] };
  for (const claim of claims) {
    if (tryEvaluate(toPostfix(claim)) === value) continue;
    const isChain = (claims.length > 1 && claim[0] === value) || isNextStep(claim, reached);
    throw new AnswerError(isChain ? "chain" : "wrong_result", value);
  }
  return reached;
}

function leftSides(left, stepNumber) {
  const mayBeBullet = left.slice(0, 3).join(" ") === `( ${stepNumber} )` && left.length > 3;
  return mayBeBullet && (isNumber(left[3]) || ["(", ...ROOT_TOKENS].includes(left[3])) ? [left.slice(3), left] : [left];
}

// Puts the calculation first if the result was written first, as in 4 = 1+3.
const orderSides = (sides) => (sides[0].length === 1 && sides[1]?.length > 1 ? [sides[1], sides[0], ...sides.slice(2)] : sides);

function applyStep(sides, number, tables, rules) {
  const [left, ...claims] = orderSides(sides);
  const limit = Math.floor(MAX_INTERPRETATIONS / tables.length);
  const outcomes = tables.flatMap((table) => (
    leftSides(left, number)
      .flatMap((written) => interpretations(written, table, rules, true, limit))
      .map((tokens) => tryCall(() => applyInterpretation(tokens, claims, table, rules)))
  ));
  const after = new Set(outcomes.filter((each) => each.numbers).map((table) => JSON.stringify(table)));
  if (!after.size) throw outcomes.find((error) => !error.key.endsWith("_on_table")) ?? outcomes[0];
  return [...after].slice(0, MAX_INTERPRETATIONS).map((table) => JSON.parse(table));
}

// Returns the numbers of every table state that the steps can leave.
function applySteps(steps, hand, rules) {
  return steps.reduce((tables, step, index) => {
    const after = tryCall(() => applyStep(splitSides(step, rules), index + 1, tables, rules));
    if (after instanceof AnswerError) throw Object.assign(after, { step: index + 1 });
    return after;
  }, [initialTable(hand, rules)]).map((table) => table.numbers);
}
