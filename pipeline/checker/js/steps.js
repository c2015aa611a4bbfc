// Follows an answer that is written in steps. This follows steps.py.

function isARemark(working, at) {
  const rest = [...working.slice(at + 1), { token: STOP }, { token: STOP }];
  if (working[at].token === "(" && rest[0].token === WORD) return true;
  const before = last(working.slice(Math.max(at - 2, 0), at).filter(({ written }) => written !== " "));
  const end = rest.findIndex(({ token, written }) => !(isNumber(token) || AMONG_NUMBERS.includes(written)));
  const after = rest.slice(end + 1).find(({ written }) => written !== " ");
  const goesOn = [...CALCULATING, "=", ...CLOSING].includes(after.token);
  return Boolean(before) && isNumber(before.token) && CLOSING.includes(rest[end].token) && !goesOn;
}

function outOfTheirList(steps) {
  const depthAfter = (step) => step.reduce((depth, { token }) => depth + (token === "[") - (token === "]"), 0);
  if (steps.length < 2 || depthAfter(steps[0]) !== 1 || depthAfter(last(steps)) !== -1) return steps;
  const [opening, closing] = [steps[0], last(steps)].map((step) => step.map(({ token }) => token));
  const first = steps[0].slice(opening.indexOf("[") + 1);
  return [first, ...steps.slice(1, -1), last(steps).slice(0, closing.lastIndexOf("]"))];
}

function withoutNotes(working) {
  let depth = 0; // of the brackets within a note
  return working.filter(({ token, written }, at) => {
    const opensARemark = OPENERS.includes(token) && isARemark(working, at);
    const inNote = written !== "\n" && (depth > 0 || opensARemark || NOTE_STARTS.includes(written));
    if (inNote && !depth && !opensARemark) depth = working.length;
    depth = inNote ? depth + OPENERS.includes(token) - CLOSING.includes(token) : 0;
    return !inNote;
  });
}

function withoutBullet(clause) {
  const shape = clause.slice(0, 5).map(({ token }) => (isNumber(token) ? "n" : token === SPACE ? " " : token[0])).join("");
  return clause.slice(BULLETS.find((bullet) => shape.startsWith(bullet))?.replace(/n$/, "").length ?? 0);
}

function startsAfresh(clause, atom) {
  const afterAGap = clause.length > 2 && last(clause).token === SPACE && isNumber(clause[clause.length - 2].token);
  return afterAGap && isNumber(atom.written) && hasToken(clause, "=");
}

function stepsIn(working) {
  const clauses = [[]];
  for (const atom of withoutNotes(working)) {
    if (atom.token === STOP || STEP_ENDS.includes(atom.written)) clauses.push([]);
    else if (startsAfresh(last(clauses), atom)) clauses.push([atom]);
    else if (last(clauses).length || atom.token !== SPACE) last(clauses).push(atom);
  }
  const steps = clauses.filter((clause) => calculates(clause) || hasToken(clause, "=")).map(withoutBullet);
  return outOfTheirList(steps.map((step) => (calculationIn(step).length ? calculationIn(step) : step)));
}

function tableAfter(left, claims, table, rules) {
  const side = postfix(left);
  const [fault, rest] = [operatorFault(side, rules), tableWithout(table, side)];
  if (fault) throw fault;
  if (!rest.numbers) throw new Fault("not_on_table", clipped(rest), table.numbers.join(" "));
  const value = legalValue(side, rules);
  if (!claims.length) throw new Fault("no_result", value);
  for (const claim of claims) {
    if (worth(postfix(claim)) === value) continue;
    throw new Fault(claims.length > 1 && claim[0] === value ? "chain" : "wrong_result", value);
  }
  return { ...rest, numbers: [...rest.numbers, value] };
}

function tablesAfterStep(sides, tables, rules) {
  const turned = sides[0].length === 1 && sides[1]?.length > 1;
  const [left, ...claims] = turned ? [sides[1], sides[0], ...sides.slice(2)] : sides;
  const most = Math.floor(MOST_READINGS / tables.length);
  const outcomes = tables.flatMap((table) => (
    readingsOf(left, table, true, most).map((reading) => attempt(() => tableAfter(reading, claims, table, rules)))
  ));
  const after = new Set(outcomes.filter((each) => each.numbers).map((table) => JSON.stringify(table)));
  if (!after.size) throw outcomes.find((fault) => fault.finding !== "not_on_table") ?? outcomes[0];
  return [...after].slice(0, MOST_READINGS).map((table) => JSON.parse(table));
}

function tablesAfter(steps, hand, rules) {
  return steps.reduce((tables, step, place) => {
    const after = attempt(() => tablesAfterStep(sidesOf(step, rules), tables, rules));
    if (after instanceof Fault) throw Object.assign(after, { step: place + 1 });
    return after;
  }, [tableOf(hand, rules)]).map((table) => table.numbers);
}
