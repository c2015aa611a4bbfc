// The Play panel. It deals solvable hands to the board, judges the answers, and gives hints.

const piles = new Map();
const playSearcher = new Searcher();
let dealt;

const board = new Board(document.querySelector(".board"), {
  rules: DATA.rules,
  lang: DATA.lang,
  faces: CORNER_FACES,
  hasNegativeCards: DATA.negativeCards,
  say,
  onAnswer(text) {
    playSearcher.stop();
    const { ok, message } = verdictOn(text);
    board.tell(ok ? "good" : "bad", message);
  },
  onChange: () => playSearcher.stop(),
});

function verdictOn(text) {
  const solvable = true; // as is every hand that is dealt
  return check(text, cardsOf(dealt.hand), dealt.target, DATA.rules, DATA.lang, solvable);
}

// The rows of a size and level that are worth playing. Where one card will do, a hand that holds its target is not.
function rowsAt(size, level) {
  const { hands, verdicts, levels } = DATA.sizes[size];
  const rows = [];
  hands.forEach((hand, place) => {
    const givenAway = DATA.rules.use_all ? [] : cardsOf(hand);
    DATA.targets.forEach((target, at) => {
      const row = place * DATA.targets.length + at;
      const atLevel = level === "any" || DATA.levels[levels[row]] === level;
      if (Number(verdicts[row]) !== UNSOLVABLE && atLevel && !givenAway.includes(target)) rows.push(row);
    });
  });
  return rows;
}

// No puzzle of a size and level comes twice before all have come once.
function draw(size, level) {
  const key = `${size} ${level}`;
  if (!piles.get(key)?.length) piles.set(key, rowsAt(size, level));
  const pile = piles.get(key);
  return pile.length ? puzzleAt(size, pile.splice(Math.floor(Math.random() * pile.length), 1)[0]) : null;
}

function play(puzzle) {
  dealt = puzzle;
  board.root.hidden = byId("dealing").hidden = !dealt;
  byId("level-note").textContent = dealt ? DATA.sizes[byId("play-size").value].levelNote : say("nothing_to_deal");
  byId("revealed").replaceChildren();
  if (dealt) board.deal(cardsOf(dealt.hand), dealt.target, say(dealt.level));
}

function deal() {
  play(draw(byId("play-size").value, byId("levels").querySelector(":checked").value));
}

// The level that was chosen stays, if the size has it.
function offerLevels() {
  const radios = [...byId("levels").elements];
  for (const radio of radios) radio.disabled = !rowsAt(byId("play-size").value, radio.value).length;
  if (radios.some((radio) => radio.checked && radio.disabled)) radios[0].checked = true;
  deal();
}

// Search on from some `steps`, and the `table` that they leave. `otherwise` is called if the solver does not take the puzzle.
function searchOn({ steps, table }, onFound, otherwise) {
  const puzzle = { cards: cardsOf(dealt.hand), target: dealt.target, steps, table };
  if (!playSearcher.start(puzzle, { onFound, onSlow: () => board.tell("neutral", say("searching")) })) otherwise();
}

function tellCommand() {
  const cards = cardsOf(dealt.hand);
  board.tell("neutral", whyNotSolved(cards), solveCommandView(cards, dealt.target));
}

function offerStep(step) {
  const use = element("button", say("use_step"));
  use.addEventListener("click", () => {
    board.addStep(step);
    byId("hint").focus({ preventScroll: true });
  });
  board.tell("neutral", element("span", say("next_step"), element("b.step", step)), use);
}

// Where the solver cannot help, the stored solution can, as long as the player has followed it.
function hintFromStoredSolution({ results, table }) {
  if (!dealt.solutions.length) return tellCommand();
  const steps = stepsOf(dealt.solutions[0], cardsOf(dealt.hand));
  if (!steps.length) steps.push(`${dealt.solutions[0]} = ${dealt.target}`); // a card, or joined cards
  const followed = progressOf(steps.slice(0, results.length).join("\n"), board.puzzle).table;
  const onCourse = `${followed.sort()}` === `${table.sort()}`;
  if (onCourse && steps[results.length]) offerStep(steps[results.length]);
  else board.tell("neutral", say(areTooMany(table) ? "too_many_to_hint" : "no_hint_by_rules", { step: steps[0] }));
}

function giveHint() {
  if (!verdictOn(board.box.value).ok) board.finishLastStep();
  const progress = board.progress();
  const verdict = verdictOn(board.box.value);
  if (verdict.ok) return board.tell("good", verdict.message);
  if (progress.mistake) return board.tell("bad", progress.mistake);
  const onFound = ({ possible, step, left }) => {
    if (!possible) board.tell("bad", say("dead_end", { left: left.join(" "), target: `${dealt.target}` }));
    else if (step) offerStep(step.replace(/ [-+*/] /, (symbol) => ` ${SIGN_OF[symbol.trim()]} `));
    else board.tell("neutral", say("already_made"));
  };
  searchOn(progress, onFound, () => hintFromStoredSolution(progress));
}

function reveal() {
  const show = (solution) => {
    board.clearMessage();
    byId("revealed").replaceChildren(solutionView(solution, dealt.target, true, cardsOf(dealt.hand)));
    bringIntoView(byId("revealed"));
  };
  playSearcher.stop();
  if (dealt.solutions.length) show(dealt.solutions[0]);
  else searchOn({}, ({ solution }) => show(solution), tellCommand);
}

byId("deal").addEventListener("click", () => {
  deal();
  board.focus();
});
byId("hint").addEventListener("click", giveHint);
byId("reveal").addEventListener("click", reveal);
byId("levels").addEventListener("change", deal);
byId("play-size").addEventListener("change", offerLevels);
offerLevels();
