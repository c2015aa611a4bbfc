// How far an answer has got while it is being typed. The checker does the reading, and elements.js is needed too.

const isNumberToken = (token) => /\d$/.test(token ?? "");

// The sides of "=" in some text, each a list of tokens.
function sidesIn(text, rules) {
  const sides = [[]];
  for (const token of check.tokensIn(text, rules)) {
    if (token === "=") sides.push([]);
    else lastOf(sides).push(token);
  }
  return sides;
}

// The numbers on the table that an unfinished calculation uses. "8/3" is one number if the table has it.
// The "-6" of "10-6" is the card -6 only if the table has no 6. Under `joins`, "44" may be two cards.
function numbersUsedBy(tokens, table, rules) {
  const [rest, used] = [[...table], []];
  for (let at = 0; at < tokens.length; at++) {
    const subtracts = tokens[at] === "-" && /[\d!)]$/.test(tokens[at - 1] ?? "");
    if (subtracts && rest.includes(tokens[at + 1])) continue;
    const spellings = rest.map((number) => number.match(/\d+|./g));
    const fitting = spellings.filter((parts) => parts.every((part, offset) => part === tokens[at + offset]));
    const [longest] = fitting.sort((a, b) => b.length - a.length);
    if (!longest && rules.joins) used.push(...[...tokens[at]].filter((digit) => takeFrom(rest, digit)));
    if (!longest) continue;
    takeFrom(rest, longest.join(""));
    used.push(longest.join(""));
    at += longest.length - 1;
  }
  return used;
}

// A clause ends with a line or a punctuation mark, or at a gap between two numbers.
const CLAUSE = /[^\n,;，；、。]+?(?:\p{Nd}(?=\s+\p{Nd})|(?=[\n,;，；、。①-⑨]|\.\s|$))/gu;

// "11-3" can spend a 3 or a -3, and the checker allows both. Of the tables that a step can leave, this is the one
// that lacks the numbers as they were typed.
function tableAsTyped(tables, before, [left, right], rules) {
  const kept = [...before];
  for (const number of numbersUsedBy(left.length === 1 && right.length > 1 ? right : left, before, rules)) takeFrom(kept, number);
  return tables.find((table) => `${table.slice(0, -1).sort()}` === `${kept.sort()}`) ?? tables[0];
}

// What a text has done so far. All numbers are text, such as "8/3".
//   steps     the start of the text that is legal steps
//   rest      the text after that
//   mistake   the checker's message, if the rest starts with a whole step that is not legal
//   results   what the legal steps made, in order
//   table     the numbers that they leave
//   used      the cards and results that are spent, by the steps or by the rest
function progressOf(text, { cards, target, rules, lang }) {
  let [steps, table, mistake] = ["", cards.map(String), null];
  const results = [];
  for (const { 0: clause, index } of text.matchAll(CLAUSE)) {
    const sides = sidesIn(clause, rules);
    if (sides.filter((side) => side.some(isNumberToken)).length < 2) continue;
    const start = text.slice(0, index + clause.length);
    const { tables, message } = check.tablesLeftBy(start, cards, rules, lang);
    if (!tables) {
      mistake = message;
      break;
    }
    [steps, table] = [start, tableAsTyped(tables, table, sides, rules)];
    results.push(lastOf(table));
  }

  const rest = text.slice(steps.length);
  const [first, second] = sidesIn(rest, rules);
  const startsWithTarget = second && ["", `${target}`].includes(first.join(""));
  const used = [...cards.map(String), ...results];
  for (const number of table) takeFrom(used, number);
  used.push(...numbersUsedBy(startsWithTarget ? second : first, table, rules));
  return { steps, rest, mistake, results, table, used };
}
