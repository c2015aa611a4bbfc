// Looks up the hand that is typed, or clicked in a list.

const MOST_SPANS = 30;
const SOLUTIONS_IN_VIEW = 6;
const FURTHEST_SEARCHED = 10; // from the target; Countdown gives no points beyond that

const exploreSearcher = new Searcher();

// The numbers in some text, or null if it has anything else.
function numbersIn(text) {
  const numbers = check.cardValues(text, DATA.rules.faces);
  return numbers.length && numbers.every((number) => typeof number === "number") ? numbers : null;
}

const plainText = (typed) => typed.normalize("NFKC").toUpperCase().trim();

// The cards of a hand that is written with no spaces, such as "3388" or "A10JQ", or null if it is one card.
function cardsRunTogether(word) {
  if (!/^[\dAJQK]{2,}$/.test(word) || puzzlesOf(word).length) return null;
  const readings = [/10|./g, /./g].map((card) => numbersIn(word.match(card).join(" ")));
  const fitting = readings.find((cards) => cards.length in DATA.sizes);
  return fitting ?? (1 in DATA.sizes ? null : readings[0]);
}

// Gives { cards, target, wasSplit }, with the cards ascending, or else { problem }, which is a sentence.
function readPuzzle(typedCards, typedTarget) {
  const split = cardsRunTogether(plainText(typedCards));
  const cards = split ?? numbersIn(plainText(typedCards));
  const targets = numbersIn(plainText(typedTarget).replace(/,/g, ""));
  if (!cards) return { problem: say("bad_cards", { hand: OPENING[0] }) };
  if (targets?.length !== 1) return { problem: say("bad_target", { target: `${OPENING[1]}` }) };
  if (cards.length > DATA.limits.size) return { problem: say("too_many_cards", { limit: DATA.limits.size }) };
  const largest = Math.max(...[...cards, ...targets].map(Math.abs));
  if (largest > DATA.limits.value) return { problem: say("too_large", { limit: DATA.limits.value }) };
  if (!DATA.rules.negatives && Math.min(...cards) < 0) return { problem: say("no_negative_cards") };
  return { cards: cards.sort((a, b) => a - b), target: targets[0], wasSplit: split?.length > 1 && /\d/.test(plainText(typedCards)) };
}

function rangesText(numbers) {
  const runs = [];
  for (const number of numbers) {
    if (lastOf(runs)?.[1] === number - 1) lastOf(runs)[1] = number;
    else runs.push([number, number]);
  }
  const spans = runs.map(([low, high]) => (low === high ? low : `${low}${low < 0 ? ".." : "–"}${high}`));
  return spans.slice(0, MOST_SPANS).join(", ") + (spans.length > MOST_SPANS ? ", …" : "");
}

// A hand's first miss, how many targets it makes, and the shorter list: those that it makes, or those that it misses.
function reachOf(hand) {
  const [all, miss] = [puzzlesOf(hand), firstMissOf(hand)];
  const firstMiss = miss ? [element("p.reach", say("its_first_miss", { target: `${miss}` }))] : [];
  if (all.length < 2) return firstMiss;
  const targetsWhere = (solvable) => all.filter((each) => Boolean(each.verdict) === solvable).map((each) => each.target);
  const [made, missed] = [targetsWhere(true), targetsWhere(false)];
  const [key, fewer] = made.length < missed.length ? ["makes", made] : ["misses", missed];
  const list = fewer.length ? [element("br"), say(key, { targets: rangesText(fewer) })] : [];
  const lowest = DATA.tellsLowestMiss && missed.length ? [say("space"), say("lowest_miss", { target: `${missed[0]}` })] : [];
  return [element("p.reach", say("reach", { made: made.length, count: all.length }), ...lowest, ...list), ...firstMiss];
}

// The first few solutions, and the others behind a fold.
function solutionsView(solutions, target, cards) {
  const views = solutions.map((each, place) => solutionView(each, target, place === 0, cards));
  const folded = views.length > SOLUTIONS_IN_VIEW + 1 ? views.splice(SOLUTIONS_IN_VIEW) : [];
  if (folded.length) views.push(element("details.more", element("summary", say("more", { count: folded.length })), ...folded));
  return element("div.solutions", ...views);
}

function answerViews({ hand, target, verdict, count, nearest = null, level, solutions }) {
  const counted = count ? say(count === 1 ? "way" : "ways", { count }) : say("is_solvable_hand");
  const head = element(`p.outcome.${verdict ? "good" : "bad"}`, element("b", verdict ? counted : say("unsolvable")));
  if (verdict && level && DATA.rated) head.append(element("span.badge", say(level)));
  if (verdict === FRACTIONS) head.append(element("span.badge", say("needs_fractions")));
  if (!verdict && nearest !== null) return [head, element("p.nearest", say("nearest", { nearest: `${nearest}` }))];
  if (!solutions.length) return [head];
  const partial = count > solutions.length ? [element("p.note", say("some_stored", { shown: solutions.length, count }))] : [];
  return [head, solutionsView(solutions, target, cardsOf(hand)), ...partial];
}

// Why the page has no row for a puzzle.
function causeOfAbsence(cards, target) {
  const size = DATA.sizes[cards.length];
  if (!size) return say("other_size", { sizes: rangesText(Object.keys(DATA.sizes).map(Number)), count: cards.length });
  if (!DATA.targets.includes(target)) return say("other_target", { target: `${target}`, targets: rangesText(DATA.targets) });
  return size.isWhole ? say("other_deck", { deck: DATA.deck }) : say("not_sampled");
}

// Show an unsolvable puzzle's views at once, and again with the nearest number when the solver has found it.
function showWithNearest(cards, target, show, views) {
  const nearby = Array.from({ length: FURTHEST_SEARCHED }, (_, less) => [target - less - 1, target + less + 1]).flat();
  const allowed = nearby.filter((number) => Math.abs(number) <= DATA.limits.value && (number >= 0 || DATA.rules.negatives));
  const tryFrom = (place) => {
    const finish = (words) => show(views[0], element("p.nearest", words), ...views.slice(1));
    if (place === allowed.length) return finish(say("none_near", { distance: FURTHEST_SEARCHED }));
    const onFound = ({ possible }) => (possible ? finish(say("nearest", { nearest: `${allowed[place]}` })) : tryFrom(place + 1));
    exploreSearcher.start({ cards, target: allowed[place] }, { onFound, onSlow() {} });
  };
  show(...views);
  tryFrom(0);
}

// Look in the embedded rows, and turn to the solver for what they lack. `show` may be called again when it ends.
function answerPuzzle(cards, target, show) {
  const stored = findPuzzle(cards.join(" "), target);
  if (stored && !stored.verdict && (stored.nearest ?? null) === null) return showWithNearest(cards, target, show, answerViews(stored));
  if (stored && (!stored.verdict || stored.solutions.length)) return show(...answerViews(stored));

  const cause = stored ? say("not_stored") : causeOfAbsence(cards, target);
  const onFound = ({ possible, solution }) => {
    // The solver uses a fraction only where no solution does without.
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
  const { problem, cards, target, wasSplit } = readPuzzle(byId("cards").value, byId("target").value);
  if (problem) return fill(element("p.problem", problem));
  const hand = cards.join(" ");
  const views = cardViews(cards, "span", CORNER_FACES, DATA.negativeCards);
  const held = element("div.held", layOut(element("div.cards"), views), element("span.goal", `→ ${target}`));
  const reading = wasSplit ? [element("p.note", say("was_split", { hand }))] : [];
  answerPuzzle(cards, target, (...answer) => fill(held, ...reading, ...answer, ...reachOf(hand)));
}

// A long result cannot all be in view, so this shows as far as its first solution.
function showResult() {
  bringIntoView(byId("found").querySelector(".solution") ?? byId("found").lastChild);
}

function explore(hand, target, onShown) {
  byId("cards").value = hand;
  byId("target").value = target;
  lookUp(onShown);
}

byId("explore-form").addEventListener("submit", (event) => {
  event.preventDefault();
  lookUp(showResult);
});

byId("another").addEventListener("click", () => {
  explore(pick(DATA.sizes[byId("play-size").value].hands), pick(DATA.targets), showResult);
});

byId("findings").addEventListener("click", ({ target }) => {
  const listed = target.closest("button.hand")?.dataset;
  if (!listed) return;
  explore(listed.hand, listed.target);
  byId("explore").scrollIntoView();
  byId("explore").focus({ preventScroll: true });
});

explore(...OPENING);
