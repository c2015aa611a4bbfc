// The look-up panel. It shows the result for a hand that is typed, or clicked in a list.

const MAX_SPANS = 30;
const VISIBLE_SOLUTIONS = 6;
const MAX_NEAREST_DISTANCE = 10; // from the target; Countdown gives no points beyond that
const EN_SPACE = "\u2002"; // wide enough to keep cards apart in a Chinese font

const exploreSearcher = new Searcher();

// Return the numbers in some text, or null if it is empty or contains anything else.
function parseNumbers(text) {
  const numbers = check.cardValues(text, DATA.rules.faces);
  return numbers.length && numbers.every((number) => typeof number === "number") ? numbers : null;
}

const normalizeInput = (typed) => typed.normalize("NFKC").toUpperCase().trim();

// Split a hand typed without spaces, such as "3388" or "A10JQ", into cards. Return null if it should not be split.
function splitUnspacedHand(word) {
  if (!/^[\dAJQK]{2,}$/.test(word) || puzzlesOf(word).length) return null;
  const candidates = [/10|./g, /./g].map((card) => parseNumbers(word.match(card).join(" ")));
  const matching = candidates.find((cards) => cards.length in DATA.sizes);
  return matching ?? (1 in DATA.sizes ? null : candidates[0]);
}

// Parse the two fields. Return { cards, target, wasSplit }, with the cards ascending, or an error message as { problem }.
function parsePuzzle(typedCards, typedTarget) {
  const split = splitUnspacedHand(normalizeInput(typedCards));
  const cards = split ?? parseNumbers(normalizeInput(typedCards));
  const targets = parseNumbers(normalizeInput(typedTarget).replace(/,/g, ""));
  if (!cards) return { problem: say("bad_cards", { hand: INITIAL_PUZZLE[0].replace(/ /g, EN_SPACE) }) };
  if (targets?.length !== 1) return { problem: say("bad_target", { target: `${INITIAL_PUZZLE[1]}` }) };
  if (cards.length > DATA.limits.size) return { problem: say("too_many_cards", { limit: DATA.limits.size }) };
  const largest = Math.max(...[...cards, ...targets].map(Math.abs));
  if (largest > DATA.limits.value) return { problem: say("too_large", { limit: DATA.limits.value }) };
  if (!DATA.rules.negatives && Math.min(...cards) < 0) return { problem: say("no_negative_cards") };
  return { cards: cards.sort((a, b) => a - b), target: targets[0], wasSplit: split?.length > 1 && /\d/.test(normalizeInput(typedCards)) };
}

function formatRanges(numbers) {
  const runs = [];
  for (const number of numbers) {
    if (lastOf(runs)?.[1] === number - 1) lastOf(runs)[1] = number;
    else runs.push([number, number]);
  }
  const spans = runs.map(([low, high]) => (low === high ? low : `${low}${low < 0 ? ".." : "–"}${high}`));
  return spans.slice(0, MAX_SPANS).join(", ") + (spans.length > MAX_SPANS ? ", …" : "");
}

// Show a hand's first miss, how many targets it makes, and either those that it makes or those that it misses,
// whichever list is shorter.
function targetSummaryViews(hand) {
  const [all, miss] = [puzzlesOf(hand), firstMissOf(hand)];
  const firstMiss = miss ? [element("p.target-summary", say("its_first_miss", { target: `${miss}` }))] : [];
  if (all.length < 2) return firstMiss;
  const targetsWhere = (solvable) => all.filter((each) => Boolean(each.verdict) === solvable).map((each) => each.target);
  const [made, missed] = [targetsWhere(true), targetsWhere(false)];
  const [key, shorter] = made.length < missed.length ? ["makes", made] : ["misses", missed];
  const list = shorter.length ? [element("br"), say(key, { targets: formatRanges(shorter) })] : [];
  const lowest = DATA.tellsLowestMiss && missed.length ? [say("space"), say("lowest_miss", { target: `${missed[0]}` })] : [];
  return [element("p.target-summary", say("reach", { made: made.length, count: all.length }), ...lowest, ...list), ...firstMiss];
}

// State the game's limits, such as the one on powers, if a result says that the hand cannot make some number.
function boundsViews(hand, answer) {
  const isUnsolvable = answer.some((view) => view.matches(".outcome.bad"));
  const claimsMiss = isUnsolvable || firstMissOf(hand) || puzzlesOf(hand).some((each) => !each.verdict);
  return DATA.bounds && claimsMiss ? [element("p.note", DATA.bounds)] : [];
}

// Show the first few solutions, with the others collapsed.
function solutionsView(solutions, target, cards) {
  const views = solutions.map((each, index) => solutionView(each, target, index === 0, cards));
  const collapsed = views.length > VISIBLE_SOLUTIONS + 1 ? views.splice(VISIBLE_SOLUTIONS) : [];
  if (collapsed.length) views.push(element("details.more", element("summary", say("more_solutions", { count: collapsed.length })), ...collapsed));
  return element("div.solutions", ...views);
}

function answerViews({ hand, target, verdict, count, nearest = null, level, solutions }) {
  const counted = count ? say("ways", { count }) : say("is_solvable_hand");
  const head = element(`p.outcome.${verdict ? "good" : "bad"}`, element("b", verdict ? counted : say("unsolvable")));
  if (verdict && level && DATA.rated) head.append(element("span.badge", say(level)));
  if (verdict === FRACTIONS) head.append(element("span.badge", say("needs_fractions")));
  if (!verdict && nearest !== null) return [head, element("p.nearest", say("nearest", { nearest: `${nearest}` }))];
  if (!solutions.length) return [head];
  const partial = count > solutions.length ? [element("p.note", say("some_stored", { shown: solutions.length, count }))] : [];
  return [head, solutionsView(solutions, target, cardsOf(hand)), ...partial];
}

// Explain why the page has no embedded row for a puzzle.
function whyNotEmbedded(cards, target) {
  const size = DATA.sizes[cards.length];
  if (!size) return say("other_size", { sizes: formatRanges(Object.keys(DATA.sizes).map(Number)), count: cards.length });
  if (!DATA.targets.includes(target)) return say("other_target", { target: `${target}`, targets: formatRanges(DATA.targets) });
  return size.isWhole ? say("other_deck", { deck: DATA.deck }) : say("not_sampled");
}

// Show an unsolvable puzzle's views at once, and again with the nearest number when the solver has found it.
function showWithNearest(cards, target, show, views) {
  const nearby = Array.from({ length: MAX_NEAREST_DISTANCE }, (_, offset) => [target - offset - 1, target + offset + 1]).flat();
  const allowed = nearby.filter((number) => Math.abs(number) <= DATA.limits.value && (number >= 0 || DATA.rules.negatives));
  const tryFrom = (index) => {
    const finish = (words) => show(views[0], element("p.nearest", words), ...views.slice(1));
    if (index === allowed.length) return finish(say("none_near", { distance: MAX_NEAREST_DISTANCE }));
    const onFound = ({ possible }) => (possible ? finish(say("nearest", { nearest: `${allowed[index]}` })) : tryFrom(index + 1));
    exploreSearcher.start({ cards, target: allowed[index] }, { onFound, onSlow() {} });
  };
  show(...views);
  tryFrom(0);
}

// Look a puzzle up in the embedded rows, and fall back to the solver. `show` is called again when a search ends.
function resolvePuzzle(cards, target, show) {
  const stored = findPuzzle(cards.join(" "), target);
  if (stored && !stored.verdict && (stored.nearest ?? null) === null) return showWithNearest(cards, target, show, answerViews(stored));
  if (stored && (!stored.verdict || stored.solutions.length)) return show(...answerViews(stored));

  const cause = stored ? say("not_stored") : whyNotEmbedded(cards, target);
  const onFound = ({ possible, solution }) => {
    // The solver uses a fraction only if every solution needs one.
    const needsFractions = possible && check.operationsOf(solution, cards).some(({ result }) => result.includes("/"));
    const found = stored ?? { hand: cards.join(" "), target, verdict: needsFractions ? FRACTIONS : Number(possible) };
    const [head, ...solutions] = answerViews({ ...found, solutions: possible ? [solution] : [] });
    const views = [head, element("p.note", cause, say("space"), say("solved_here")), ...solutions];
    if (possible) show(...views);
    else showWithNearest(cards, target, show, views);
  };
  const onSlow = () => show(element("p.outcome.searching", say("searching")));
  if (exploreSearcher.start({ cards, target }, { onFound, onSlow })) return;
  const head = stored ? answerViews(stored) : [element("p.outcome", element("b", say("absent")))];
  show(...head, element("p", cause, say("space"), whyNotSolved(cards)), solveCommandView(cards, target));
}

// Look up what is in the two fields. `onShown` is called whenever the result changes.
function lookUp(onShown = () => {}) {
  exploreSearcher.stop();
  const fill = (...views) => {
    byId("found").replaceChildren(...views);
    onShown();
  };
  const { problem, cards, target, wasSplit } = parsePuzzle(byId("cards").value, byId("target").value);
  if (problem) return fill(element("p.problem", problem));
  const hand = cards.join(" ");
  const views = cardViews(cards, "span", CORNER_FACES, DATA.negativeCards);
  const handView = element("div.held", layOut(element("div.cards"), views), element("span.goal", `→ ${target}`));
  const splitNote = wasSplit ? [element("p.note", say("was_split", { hand: cards.join(say("card_separator")) }))] : [];
  resolvePuzzle(cards, target, (...answer) => {
    fill(handView, ...splitNote, ...answer, ...targetSummaryViews(hand), ...boundsViews(hand, answer));
  });
}

// A long result may not fit on the screen, so scroll only as far as its first solution.
function scrollToResult() {
  bringIntoView(byId("found").querySelector(".solution") ?? byId("found").lastChild);
}

function explore(hand, target, onShown) {
  byId("cards").value = hand;
  byId("target").value = target;
  lookUp(onShown);
}

byId("explore-form").addEventListener("submit", (event) => {
  event.preventDefault();
  lookUp(scrollToResult);
});

byId("another").addEventListener("click", () => {
  explore(pick(DATA.sizes[byId("play-size").value].hands), pick(DATA.targets), scrollToResult);
});

byId("findings").addEventListener("click", ({ target }) => {
  const listed = target.closest("button.hand")?.dataset;
  if (!listed) return;
  explore(listed.hand, listed.target);
  byId("explore").scrollIntoView();
  byId("explore").focus({ preventScroll: true });
});

explore(...INITIAL_PUZZLE);
