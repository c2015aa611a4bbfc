// Adds `search`, `solve`, `hint` and `check`, which take any hand and use the library's rules.

library.search = (cards, target, steps, lang) => (
  search(parseCards(cards), cardValue(target ?? DEFAULT_TARGET), library.rules, steps, lang ?? library.lang)
);

const SEARCH_OPTIONS = ["max_steps", "lang", "server", "timeout"];

// Search within `options.max_steps`, and return the result or null.
// If the search is undecided and the options name a server, return the promise from `askServer` instead.
function searchWithFallback(cards, target, steps, options, askServer) {
  if (typeof options !== "object") throw new RangeError("give the options as an object, such as { max_steps: 1000 }");
  const unknown = Object.keys(options).find((name) => !SEARCH_OPTIONS.includes(name));
  if (unknown) throw new RangeError(`${unknown} is not an option of solve and hint, which take ${SEARCH_OPTIONS.join(", ")}`);
  checkServerOptions(options);
  const advance = library.search(cards, target, steps, options.lang);
  const found = advance && advance(options.max_steps);
  if (found || !options.server) return found;
  return askServer(parseCards(cards), cardValue(target ?? DEFAULT_TARGET), steps, options);
}

// Call `find` and pass its result, unless that is null, through `format`.
// With a server, always return a promise, so that the caller need not know whether the server was asked.
function formatResult(options, find, format) {
  const formatOrNull = (found) => found && format(found);
  return options?.server ? Promise.resolve().then(find).then(formatOrNull) : formatOrNull(find());
}

library.solve = (cards, target, options) => {
  const find = () => {
    const stored = library.lookup(cards, target);
    if (stored) return { possible: stored.length > 0, solution: stored[0] };
    return searchWithFallback(cards, target, null, options ?? {}, requestSolution);
  };
  return formatResult(options, find, ({ possible, solution }) => (possible ? [solution] : []));
};

library.hint = (cards, target, steps, options) => {
  const find = () => searchWithFallback(cards, target, steps, options ?? {}, requestHint);
  return formatResult(options, find, ({ possible, step, left }) => ({ possible, step, left }));
};

library.check = (text, cards, target, lang) => {
  const isSolvable = () => {
    const solutions = library.solve(cards, target);
    return solutions && solutions.length > 0;
  };
  const [hand, goal] = [parseCards(cards), cardValue(target ?? DEFAULT_TARGET)];
  return check(text, hand, goal, library.rules, lang ?? library.lang, isSolvable);
};
