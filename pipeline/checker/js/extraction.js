// Extracts the answer from a reply. A port of extraction.py, which explains each stage.

// Lengths count characters, and a character may take two UTF-16 code units.
const isLongerThan = (text, limit) => text.length > limit && (text.length > 2 * limit || [...text].length > limit);
const head = (text) => [...text.slice(0, 2 * MAX_ANSWER)].slice(0, MAX_ANSWER).join("");
const tail = (text) => [...text.slice(-2 * MAX_ANSWER)].slice(-MAX_ANSWER).join("");

const hasDigit = (text) => /[0-9]/.test(text);
const hasToken = (lexemes, ...wanted) => lexemes.some(({ token }) => wanted.includes(token));
const hasNumber = (lexemes) => lexemes.some(({ token }) => isNumber(token));

function replyText(reply) {
  if (typeof reply === "string") return reply;
  const asObjects = (value) => [value].flat().filter((item) => item && typeof item === "object");
  const content = last(asObjects(reply).filter(({ role = "assistant" }) => role === "assistant"))?.content;
  if (typeof content === "string") return content;
  return asObjects(content).map((part) => part.text).filter((text) => typeof text === "string").join("\n");
}

function afterLast(text, markers) {
  const flat = text.replace(/\n/g, " ");
  const ends = markers.map((marker) => (flat.includes(marker) ? flat.lastIndexOf(marker) + marker.length : 0));
  return text.slice(Math.max(...ends));
}

function finalPart(reply) {
  let text = afterLast(reply, TURN_STARTS).trim() || reply;
  if (text.includes(OPEN_TAG)) {
    let rest = afterLast(text, [OPEN_TAG]);
    const before = text.slice(0, text.lastIndexOf(OPEN_TAG));
    if (!rest.includes(CLOSE_TAG) && before.includes(OPEN_TAG) && !hasDigit(rest)) rest = afterLast(before, [OPEN_TAG]);
    const content = rest.split(CLOSE_TAG)[0];
    const final = afterLast(rest, [THINK_CLOSE_TAG]);
    const inReasoning = rest.includes(THINK_CLOSE_TAG, content.length);
    text = inReasoning && (final.includes(BOX) || !hasNumber(tokenize(head(content)))) ? final : content;
  }
  return END_MARKERS.reduce((rest, marker) => rest.split(marker).join("\n"), text.replace(/<\|[^<>|]*\|>/g, "\n"));
}

function isArithmetic(lexemes) {
  const stop = lexemes.findIndex(({ token }) => token === STOP);
  return !hasToken(lexemes, WORD) && (stop < 0 || !hasNumber(lexemes.slice(stop)));
}

function hasBoxedAnswer(text) {
  const index = text.lastIndexOf(BOX);
  return index >= 0 && !(text.slice(0, index).trimEnd().endsWith("=") && /^[0-9]+\}/.test(text.slice(index + BOX.length)));
}

function lastBox(text) {
  let rest = "{" + head(afterLast(text, [BOX]));
  rest = rest.slice(0, (closingBrace(rest, 0) ?? rest.length) + 1);
  if (isLongerThan(rest, MAX_ANSWER)) throw new AnswerError("too_long", MAX_ANSWER);
  return tokenize(rest);
}

// Returns the largest count of numbers on any one side of "=".
function maxNumbers(lexemes) {
  let [largest, count] = [0, 0];
  for (const { token } of lexemes) {
    count = token === "=" ? 0 : count + isNumber(token);
    largest = Math.max(largest, count);
  }
  return largest;
}

const isCalculation = (lexemes) => maxNumbers(lexemes) > 1 && hasToken(lexemes, ...CALCULATION_TOKENS);
const continues = (end, start) => (
  (TRAILING_CONTINUATIONS.includes(end.token) && end.raw !== ":") || LEADING_CONTINUATIONS.includes(start.token)
);
const canPrecedeCalculation = (prose, spaced) => (
  !OPERATOR_WORDS.includes(prose) && (/^[:,.;\u3002\u4e00-\u9fff]/.test(prose) || (spaced && /^[a-z]/.test(prose)))
);

function numericLines(text) {
  const lines = [];
  let previous = [];
  for (const line of text.split("\n").map(tokenize).map(stripRemarks)) {
    let nonblank = withoutSpaces(line);
    if (!nonblank.length) continue;
    if (previous.length && continues(last(previous), nonblank[0])) {
      last(lines).push({ token: SPACE, raw: " " }, ...line);
    } else if (line.some(({ raw }) => isNumber(raw)) || (isArithmetic(line) && maxNumbers(line) > 1)) {
      lines.push(line);
    } else {
      nonblank = [];
    }
    previous = nonblank;
  }
  return lines.length ? lines : [[]];
}

function findCalculation(line) {
  if (isArithmetic(line)) return line;
  const found = [];
  for (let start = 0, end = 0; end <= line.length; end++) {
    if (end < line.length && ![WORD, STOP].includes(line[end].token) && line[end].raw !== ":") continue;
    const span = line.slice(start, end);
    if (isCalculation(span)) found.push({ start, end, span });
    start = end + 1;
  }
  if (found.length !== 1) return [];
  const [{ start, end, span }] = found;
  const introduced = start === 0 || canPrecedeCalculation(line[start - 1].raw, line[start].token === SPACE);
  const finished = line.slice(end).every(({ token }) => [STOP, SPACE, STARS].includes(token)) || line[end].raw === ",";
  return introduced && (finished || hasToken(span, "=")) ? span : [];
}

function chooseLine(part) {
  let text = afterLast(part, LABELS);
  if (!hasDigit(text)) text = afterLast(part, STRONG_LABELS);
  const cut = isLongerThan(text, MAX_ANSWER) ? UNPRINTABLE : "";
  const final = findCalculation(last(numericLines(cut + tail(text))));
  if (text.length === part.length) return final;
  const first = findCalculation(numericLines(head(text) + cut)[0]);
  if (maxNumbers(first) === maxNumbers(final)) return hasDigit(text.split("\n", 1)[0]) ? first : final;
  return maxNumbers(first) > maxNumbers(final) ? first : final;
}

function claimsNoSolution(line) {
  const text = line.map(({ raw }) => raw).join("");
  const [hasClaim, isHedged] = [NO_SOLUTION, HEDGES].map((phrases) => phrases.some((each) => text.includes(each)));
  const words = line.filter(({ token, raw }) => !DECORATION_TOKENS.includes(token) || raw === "\n");
  const saysNo = words.map(({ raw }) => raw).join("").split("\n").some((each) => NO_WORDS.includes(each));
  return (saysNo || hasClaim) && !isHedged && !isCalculation(line);
}

function isRemark(inside, before) {
  if (!hasToken(inside, WORD)) return false;
  if (isCalculation(before) && hasToken(before, "=")) return true;
  const isOperator = ({ token, raw }) => (CALCULATION_TOKENS.includes(token) && raw !== ":") || OPERATOR_WORDS.includes(raw);
  return !(inside.some(isOperator) && hasNumber(inside)) && !claimsNoSolution(inside);
}

function stripRemarks(line) {
  const kept = [];
  let opening = null;
  for (const [index, lexeme] of line.entries()) {
    kept.push(lexeme);
    if (hasToken([lexeme], "(", "[")) {
      opening = kept.length - 1;
    } else if (hasToken([lexeme], ")", "]") && opening !== null) {
      const [before, inside] = [kept.slice(0, opening), kept.slice(opening + 1, -1)];
      if (isRemark(inside, before) && !(hasNumber(before) && hasNumber(line.slice(index)))) kept.length = opening;
      opening = null;
    }
  }
  return kept;
}

function unwrapObject(text) {
  const pieces = splitAtLastObject(text);
  if (!pieces) return text;
  const [before, members, after] = pieces;
  for (const value of answerFields(members)) {
    const start = tokenize(head(value));
    if (!members.includes(",") || isCalculation(start) || claimsNoSolution(start)) return `${before} answer: ${value}\n${after}`;
  }
  return `${before} ${members} ${after}`;
}

function extractAnswer(reply) {
  if (isLongerThan(reply, MAX_TEXT)) throw new AnswerError("too_long", MAX_TEXT);
  const part = unwrapObject(finalPart(normalize(reply)));
  const labelled = afterLast(part, LABELS).trim();
  let whole = isLongerThan(labelled, MAX_ANSWER) ? null : tokenize(labelled);
  if (whole && isArithmetic(whole)) {
    const line = labelled.includes("\n") ? chooseLine(part) : [];
    return { candidates: line.length ? [whole, line] : [whole], stepLexemes: whole };
  }
  if (hasBoxedAnswer(part)) {
    const box = stripRemarks(lastBox(part));
    const inside = last(box).token === "}" ? box.slice(1, -1) : box;
    return { candidates: [box], stepLexemes: inside, claimsNoSolution: claimsNoSolution(box) };
  }
  const finalLine = tokenize(last(tail(labelled).split("\n")));
  const firstLine = tokenize(head(labelled).split("\n")[0]);
  const hasLabel = STRONG_LABELS.some((label) => part.includes(label));
  if (!whole && !isArithmetic(finalLine)) whole = [];
  if ((claimsNoSolution(finalLine) && !(hasLabel && isCalculation(firstLine))) || claimsNoSolution(whole ?? [])) {
    return { candidates: whole ? [whole] : [], stepLexemes: null, claimsNoSolution: true };
  }
  const line = chooseLine(part);
  return { candidates: line.length ? [line] : whole ? [whole] : [], stepLexemes: whole && stripRemarks(whole) };
}
