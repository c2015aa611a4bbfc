// Searches incrementally for a solution that continues a player's steps. This is a port of hints.py.
// A state is the list of numbers that remain after those steps.

function parseSorted(texts) {
  const compare = (x, y) => (x.text === y.text ? 0 : isNegative(calculate(x, "-", y)) ? -1 : 1);
  return texts.map(numberFromText).sort(compare);
}

// Convert a number without loss: an integer of up to 15 digits to a number, and any other to text such as "8/3".
const toJsonValue = ({ text }) => (/^-?[0-9]{1,15}$/.test(text) ? Number(text) : text);

function joinSteps(steps) {
  const lines = Array.isArray(steps) ? steps : [steps ?? ""];
  if (lines.every((line) => typeof line === "string")) return lines.join("\n");
  throw new RangeError('the steps must be text, such as "8/3 = 8/3", or a list of texts');
}

// Return whether the search covers every expression that the rules allow, so that finding none is a proof.
// It supports only + - * /.
function isSearchable(state, target, rules) {
  if (state.length > MAX_SEARCHED || HOUSE_OPERATIONS.some((rule) => rules[rule])) return false;
  if (isNegative(state[0]) && rules.negatives === false) return false; // the hand itself breaks the rules
  return !(rules.signs && canNeedNegatives(state, numberFromText(`${target}`), rules));
}

function* runSearch(states, isComplete, target, rules, budget) {
  const found = (possible, state, node) => ({
    possible,
    step: node ? formatFirstStep(node) : null,
    left: state.map(toJsonValue),
    solution: node ? formatExpression(node) : null,
  });
  if (isComplete) return found(true, states[0]);
  for (const state of states) {
    const node = yield* findEasiest(state, numberFromText(`${target}`), rules, budget);
    if (node) return found(true, state, node);
  }
  return found(false, states[0]);
}

// Start a search. Return a function that advances it, or null if this solver does not support the puzzle.
// `advance(maxSteps)` returns null until the search is over, and then { possible, step, left, solution }.
// A bad card or an illegal step throws a RangeError. For a step, the error has the checker's `reason`.
// Ambiguous steps leave several possible states. If `onlyState` is given, the others are not searched.
function search(cards, target, rules, steps, lang, onlyState) {
  const [text, goal] = [joinSteps(steps), target ?? 24];
  const isComplete = check(text, cards, goal, rules, lang).ok;
  const left = check.replaySteps(text, cards, rules, lang);
  if (!left.tables && !isComplete) throw Object.assign(new RangeError(left.message), { reason: left.reason });
  // Search the smallest state first, so that following a hint always gets closer to the end.
  const states = (onlyState ? [onlyState] : left.tables ?? [[`${goal}`]])
    .map(parseSorted)
    .sort((a, b) => a.length - b.length);
  if (!isComplete && !states.every((state) => isSearchable(state, goal, rules ?? {}))) return null;

  const budget = { steps: 0 };
  const work = runSearch(states, isComplete, goal, rules ?? {}, budget);
  let found = null;
  return function advance(maxSteps) {
    budget.steps = maxSteps ?? Infinity;
    if (typeof budget.steps !== "number" || !(budget.steps >= 0)) {
      throw new RangeError(`${maxSteps} is not a number of steps: give 0 or more`);
    }
    found ??= work.next().value ?? null;
    return found;
  };
}
