// The Play panel. It deals solvable hands to the board, judges the answers, and gives hints.

const undealtRows = new Map();
const playSearcher = new Searcher();
let currentPuzzle;

const board = new Board(document.querySelector(".board"), {
  rules: DATA.rules,
  lang: DATA.lang,
  faces: CORNER_FACES,
  hasNegativeCards: DATA.negativeCards,
  say,
  onAnswer(text) {
    playSearcher.stop();
    const { ok, message } = checkAnswer(text);
    board.tell(ok ? "good" : "bad", message);
  },
  onChange: () => playSearcher.stop(),
});

function checkAnswer(text) {
  const solvable = true; // only solvable hands are dealt
  return check(text, cardsOf(currentPuzzle.hand), currentPuzzle.target, DATA.rules, DATA.lang, solvable);
}

// Return the solvable rows of a size and level. If cards may go unused, skip hands that contain their target.
function playableRows(size, level) {
  const { hands, verdicts, levels } = DATA.sizes[size];
  const rows = [];
  hands.forEach((hand, handIndex) => {
    const trivialTargets = DATA.rules.use_all ? [] : cardsOf(hand);
    DATA.targets.forEach((target, targetIndex) => {
      const row = handIndex * DATA.targets.length + targetIndex;
      const atLevel = level === "any" || DATA.levels[levels[row]] === level;
      if (Number(verdicts[row]) !== UNSOLVABLE && atLevel && !trivialTargets.includes(target)) rows.push(row);
    });
  });
  return rows;
}

// Draw a random puzzle. Within a size and level, none repeats until all have been drawn.
function drawPuzzle(size, level) {
  const key = `${size} ${level}`;
  if (!undealtRows.get(key)?.length) undealtRows.set(key, playableRows(size, level));
  const rows = undealtRows.get(key);
  return rows.length ? puzzleAt(size, rows.splice(Math.floor(Math.random() * rows.length), 1)[0]) : null;
}

function play(puzzle) {
  currentPuzzle = puzzle;
  board.root.hidden = byId("dealing").hidden = !currentPuzzle;
  byId("level-note").textContent = currentPuzzle ? DATA.sizes[byId("play-size").value].levelNote : say("nothing_to_deal");
  byId("revealed").replaceChildren();
  if (currentPuzzle) board.deal(cardsOf(currentPuzzle.hand), currentPuzzle.target, say(currentPuzzle.level));
}

function deal() {
  play(drawPuzzle(byId("play-size").value, byId("levels").querySelector(":checked").value));
}

// Disable the levels that this size lacks, keep the chosen level if possible, and deal.
function updateLevelChoices() {
  const radios = [...byId("levels").elements];
  for (const radio of radios) radio.disabled = !playableRows(byId("play-size").value, radio.value).length;
  if (radios.some((radio) => radio.checked && radio.disabled)) radios[0].checked = true;
  deal();
}

// Continue the search from `steps` and the `table` that they leave.
// `onUnsupported` is called if the solver cannot handle the puzzle.
function searchFrom({ steps, table }, onFound, onUnsupported) {
  const puzzle = { cards: cardsOf(currentPuzzle.hand), target: currentPuzzle.target, steps, table };
  if (!playSearcher.start(puzzle, { onFound, onSlow: () => board.tell("neutral", say("searching")) })) onUnsupported();
}

function showSolveCommand() {
  const cards = cardsOf(currentPuzzle.hand);
  board.tell("neutral", whyNotSolved(cards), solveCommandView(cards, currentPuzzle.target));
}

function offerStep(step) {
  const button = element("button", say("use_step"));
  button.addEventListener("click", () => {
    board.addStep(step);
    byId("hint").focus({ preventScroll: true });
  });
  board.tell("neutral", element("span", say("next_step"), element("b.step", step)), button);
}

// When the solver cannot help, take a hint from the stored solution, provided that the player has followed it.
function hintFromStoredSolution({ results, table }) {
  if (!currentPuzzle.solutions.length) return showSolveCommand();
  const steps = solutionSteps(currentPuzzle.solutions[0], cardsOf(currentPuzzle.hand));
  if (!steps.length) steps.push(`${currentPuzzle.solutions[0]} = ${currentPuzzle.target}`); // a card, or joined cards
  const followed = parseProgress(steps.slice(0, results.length).join("\n"), board.puzzle).table;
  const followsSolution = `${followed.sort()}` === `${table.sort()}`;
  if (followsSolution && steps[results.length]) offerStep(steps[results.length]);
  else board.tell("neutral", say(exceedsSearchLimit(table) ? "too_many_to_hint" : "no_hint_by_rules", { step: steps[0] }));
}

function giveHint() {
  if (!checkAnswer(board.box.value).ok) board.finishLastStep();
  const progress = board.progress();
  const verdict = checkAnswer(board.box.value);
  if (verdict.ok) return board.tell("good", verdict.message);
  if (progress.mistake) return board.tell("bad", progress.mistake);
  const onFound = ({ possible, step, left }) => {
    if (!possible) board.tell("bad", say("dead_end", { left: left.join(" "), target: `${currentPuzzle.target}` }));
    else if (step) offerStep(step.replace(/ [-+*/] /, (symbol) => ` ${DISPLAY_SIGNS[symbol.trim()]} `));
    else board.tell("neutral", say("already_made"));
  };
  searchFrom(progress, onFound, () => hintFromStoredSolution(progress));
}

function reveal() {
  const show = (solution) => {
    board.clearMessage();
    byId("revealed").replaceChildren(solutionView(solution, currentPuzzle.target, true, cardsOf(currentPuzzle.hand)));
    bringIntoView(byId("revealed"));
  };
  playSearcher.stop();
  if (currentPuzzle.solutions.length) show(currentPuzzle.solutions[0]);
  else searchFrom({}, ({ solution }) => show(solution), showSolveCommand);
}

byId("deal").addEventListener("click", () => {
  deal();
  board.focus();
});
byId("hint").addEventListener("click", giveHint);
byId("reveal").addEventListener("click", reveal);
byId("levels").addEventListener("change", deal);
byId("play-size").addEventListener("change", updateLevelChoices);
updateLevelChoices();
