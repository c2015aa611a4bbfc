// Reads an answer that a player is still writing. Only the pages need this, so it has no Python or Lua version.
// Numbers are text, such as "8/3". The "pending" clause is the first that is not a legal step.

// Tokenizes text, and gives each lexeme its `start` and `end`. Normalizing does not move any character.
function tokenizeWithOffsets(text) {
  let end = 0;
  return tokenize(normalize(text)).map((lexeme) => ({ ...lexeme, start: end, end: (end += lexeme.raw.length) }));
}

// Returns the steps, followed by the last clause if it is too short to count as one, such as "15+".
function splitWrittenSteps(lexemes) {
  const steps = splitSteps(lexemes);
  const ending = last(splitClauses(lexemes).filter((clause) => clause.length));
  const isExtra = ending && (!steps.length || ending[0].start >= last(last(steps))?.end);
  return [...steps, ...(isExtra ? [stripBullet(ending)] : [])].filter((step) => withoutSpaces(step).length);
}

// Returns the tokens of a clause's calculation, even if it is unfinished, grouped into the numbers that the
// player meant. The checker accepts any legal reading, but 8÷3 was meant as a division, even if 8/3 is on the table.
function interpretAsTyped(clause, number, table, rules) {
  const sides = [[]];
  for (const lexeme of withoutSpaces(clause)) {
    if (lexeme.token === "=") sides.push([]);
    else last(sides).push(lexeme.token === STARS ? "^" : resolveToken(rules, lexeme));
  }
  const startsWithResult = sides[0].length === 1 && sides[1]?.length && !table.numbers.includes(sides[0][0]); // as in 24=8
  const [written] = leftSides(startsWithResult ? sides[1] : orderSides(sides)[0], number);
  const nDivisionSigns = clause.filter(({ token, raw }) => token === "/" && raw !== "/").length;
  const readings = interpretations(written, table, rules, true).filter((tokens) => countOf("/", tokens) >= nDivisionSigns);
  // Likewise, a step that is only 8/3 or -2 makes that number if it can, and does not just repeat it.
  const canBeMade = take(table, written).numbers && (written[0] !== "-" || rules.signs);
  return !readings.length || (readings[0].length === 1 && canBeMade) ? written : readings[0];
}

// Applies the legal steps. Returns the one `table` that they leave as typed, their `results`, and any `pending` clause.
function followSteps(steps, hand, rules) {
  let tables = [initialTable(hand, rules)]; // under every legal reading, with the one as typed first
  const results = [];
  for (const clause of steps) {
    const number = results.length + 1;
    const tokens = interpretAsTyped(clause, number, tables[0], rules);
    const after = tryCall(() => applyStep(splitSides(clause, rules), number, tables, rules));
    if (after instanceof AnswerError) return { table: tables[0], results, pending: { clause, tokens, error: after } };
    const asTyped = tryCall(() => applyInterpretation(tokens, [[last(after[0].numbers)]], tables[0], rules));
    tables = asTyped.numbers ? [asTyped, ...after].slice(0, MAX_INTERPRETATIONS) : after;
    results.push(last(tables[0].numbers));
  }
  return { table: tables[0], results };
}

// Returns the cards and results that the steps have used, followed by those in the pending calculation.
function usedNumbers(hand, { table, results, pending }) {
  const unused = (pending?.tokens ?? []).filter(isNumber).reduce((rest, number) => {
    const after = take(rest, [number]);
    return after.numbers ? after : rest;
  }, table);
  return unused.numbers.reduce((used, number) => take(used, [number]), initialTable([...hand, ...results], {})).numbers;
}

// Whether more steps can follow: there are several numbers, or roots, factorials and signs turn one into the target.
function canContinue(numbers, target, rules) {
  if (numbers.length > 1) return true;
  const operations = OPERATIONS.filter((each) => each.operands === 1 && isAllowed(each, rules));
  const reached = new Set(numbers);
  for (const each of reached) {
    const values = operations.map(({ name }) => APPLY[name](parseFraction(each)));
    values.filter(Boolean).forEach((value) => reached.add(formatFraction(value)));
  }
  return reached.has(`${target}`);
}

// Returns the `status`, `mistake` and `closed` of `readProgress` for a text that has a pending clause.
function describePending(text, { cards, target, rules }, { table, results, pending: { clause, tokens, error } }, used) {
  const end = last(withoutSpaces(clause));
  const hasResult = hasToken(clause, "=") && end.token !== "=";
  const [first, ...others] = tokens.filter((token) => !"()".includes(token));
  const isLoneNumber = !hasResult && isNumber(first) && !others.length;
  const lacksResult = error.key === "no_result" && !hasResult; // "=3+4" and "3+4=**" have no place for one
  const isMalformed = !lacksResult && MESSAGES[error.key].reason === "syntax";
  const isWholeAnswer = !results.length && Math.max(used.length, tokens.filter(isNumber).length) >= cards.length;
  const asStep = (stepError) => Object.assign(stepError, { step: results.length + 1 });
  const close = (value) => text.slice(0, end.end) + (end.token === "=" ? "" : "=") + value + text.slice(end.end);

  if (isLoneNumber || isMalformed) {
    const mistake = results.length ? asStep(isLoneNumber ? new AnswerError("lone_number") : error) : null;
    return { status: hasResult ? "wrong" : "incomplete", mistake };
  }
  if (lacksResult) {
    const asTyped = tryCall(() => applyInterpretation(tokens, [], table, rules));
    const [value] = (asTyped.key === "no_result" ? asTyped : error).details;
    return { status: isWholeAnswer && !canContinue([value], target, rules) ? "wrong" : "needs_result", closed: close(value) };
  }
  return { status: "wrong", mistake: isWholeAnswer ? null : asStep(error), closed: hasToken(clause, "=") ? null : close("") };
}

// Reads the text of an answer box. The puzzle must be solvable. Returns:
//   status        "empty", "correct", "unfinished" (legal steps, with more to come), "needs_result" (the next
//                 step is legal, but has no result yet), "incomplete" (it is only partly written) or "wrong"
//   message       the verdict, or `mistake` if there is one
//   mistake       the message about a bad step, or null if the verdict explains the answer better
//   closed        the text with "=" after the pending calculation, and its result if it is legal. Or null
//   steps         the text before the pending clause, or "" if there is no legal step
//   endsWithStep  whether the text ends with the result of a legal step
//   results       the result of each legal step
//   table         the numbers that those steps leave, with the latest result last
//   used          the cards and results that have been used, even by the pending calculation
//   leaves        a function that tells whether a list of numbers can be taken from the table to finish the answer
function readProgress(text, puzzle) {
  const { cards, target, rules, lang } = puzzle;
  const hand = validateHand(cards);
  const clauses = isLongerThan(text, MAX_ANSWER) ? [] : splitWrittenSteps(tokenizeWithOffsets(text));
  const followed = followSteps(clauses, hand, rules);
  const { table, results, pending } = followed;
  const used = usedNumbers(hand, followed);
  const verdict = check(text, cards, target, rules, lang, true);

  const isUnfinished = results.length > 0 && canContinue(table.numbers, target, rules);
  const described = pending ? describePending(text, puzzle, followed, used) : { status: isUnfinished ? "unfinished" : "wrong" };
  const mistake = described.mistake && !verdict.ok ? makeVerdict(described.mistake, validateLanguage(lang)).message : null;
  return {
    status: verdict.ok ? "correct" : text.trim() ? described.status : "empty",
    message: mistake ?? verdict.message,
    mistake,
    closed: described.closed ?? null,
    steps: results.length ? text.slice(0, pending?.clause[0].start).trimEnd() : "",
    endsWithStep: !pending && results.length > 0 && last(withoutSpaces(last(clauses))).end === text.length,
    results,
    table: table.numbers,
    used,
    leaves(numbers) {
      const rest = take(table, numbers).numbers;
      return Boolean(rest) && (rules.use_all === false || !rest.length);
    },
  };
}
