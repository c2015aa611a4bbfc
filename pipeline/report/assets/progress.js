// Tracks a partly typed answer. The "table" is the list of numbers still available: unused cards and step results.
// Requires elements.js and the checker, which does the parsing.

const isNumberToken = (token) => /\d$/.test(token ?? "");

// Tokenize text and split it at "=". Return a list of tokens for each side.
function splitSides(text, rules) {
  const sides = [[]];
  for (const token of check.tokensOf(text, rules)) {
    if (token === "=") sides.push([]);
    else lastOf(sides).push(token);
  }
  return sides;
}

// Return the numbers on the table that an unfinished calculation uses. "8/3" is one number if the table has it.
// The "-6" of "10-6" is the card -6 only if the table has no 6. Under `joins`, "44" may be two cards.
function numbersUsedBy(tokens, table, rules) {
  const [unused, used] = [[...table], []];
  for (let index = 0; index < tokens.length; index++) {
    const subtracts = tokens[index] === "-" && /[\d!)]$/.test(tokens[index - 1] ?? "");
    if (subtracts && unused.includes(tokens[index + 1])) continue;
    const tokenLists = unused.map((number) => number.match(/\d+|./g));
    const matches = tokenLists.filter((parts) => parts.every((part, offset) => part === tokens[index + offset]));
    const [longest] = matches.sort((a, b) => b.length - a.length);
    if (!longest && rules.joins) used.push(...[...tokens[index]].filter((digit) => removeOne(unused, digit)));
    if (!longest) continue;
    removeOne(unused, longest.join(""));
    used.push(longest.join(""));
    index += longest.length - 1;
  }
  return used;
}

// A clause ends at a line break, at a punctuation mark, or at whitespace between two numbers.
const CLAUSE = /[^\n,;，；、。]+?(?:\p{Nd}(?=\s+\p{Nd})|(?=[\n,;，；、。①-⑨]|\.\s|$))/gu;

// "11-3" can use a 3 or a -3, and the checker allows both. Of the tables that a step can leave, choose the one
// that results from using the numbers as they were typed.
function chooseTableAsTyped(tables, before, [left, right], rules) {
  const kept = [...before];
  for (const number of numbersUsedBy(left.length === 1 && right.length > 1 ? right : left, before, rules)) removeOne(kept, number);
  return tables.find((table) => `${table.slice(0, -1).sort()}` === `${kept.sort()}`) ?? tables[0];
}

// Parse a partial answer. All numbers in the result are strings, such as "8/3".
//   steps     the prefix of the text that consists of legal steps
//   rest      the text after that prefix
//   mistake   the checker's message, if `rest` starts with a complete step that is illegal
//   results   the result of each legal step, in order
//   table     the numbers available after those steps
//   used      the cards and results that `steps` or `rest` have used
function parseProgress(text, { cards, target, rules, lang }) {
  let [steps, table, mistake] = ["", cards.map(String), null];
  const results = [];
  for (const { 0: clause, index } of text.matchAll(CLAUSE)) {
    const sides = splitSides(clause, rules);
    if (sides.filter((side) => side.some(isNumberToken)).length < 2) continue;
    const prefix = text.slice(0, index + clause.length);
    const { tables, message } = check.replaySteps(prefix, cards, rules, lang);
    if (!tables) {
      mistake = message;
      break;
    }
    [steps, table] = [prefix, chooseTableAsTyped(tables, table, sides, rules)];
    results.push(lastOf(table));
  }

  const rest = text.slice(steps.length);
  const [first, second] = splitSides(rest, rules);
  const startsWithTarget = second && ["", `${target}`].includes(first.join(""));
  const used = [...cards.map(String), ...results];
  for (const number of table) removeOne(used, number);
  used.push(...numbersUsedBy(startsWithTarget ? second : first, table, rules));
  return { steps, rest, mistake, results, table, used };
}
