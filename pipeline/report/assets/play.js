// The Play panel. It deals solvable hands to the board, and gives hints.

const undealtRows = new Map();
const playSearcher = new Searcher();
let currentPuzzle;

const board = new Board(document.querySelector(".board"), {
  rules: DATA.rules,
  lang: DATA.lang,
  faces: CORNER_FACES,
  hasNegativeCards: DATA.negativeCards,
  say,
  onChange: () => playSearcher.stop(),
});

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
  if (currentPuzzle) board.deal(cardsOf(currentPuzzle.hand), currentPuzzle.target, { badge: say(currentPuzzle.level) });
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

// Search from the numbers of `table`, or from the cards if it is null.
// `onUnsupported` is called if the solver cannot handle the puzzle.
function searchFrom(table, onFound, onUnsupported) {
  const puzzle = { cards: cardsOf(currentPuzzle.hand), target: currentPuzzle.target, table };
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
function hintFromStoredSolution(progress) {
  const [solution] = currentPuzzle.solutions;
  if (!solution) return showSolveCommand();
  const { puzzle } = board.editor;
  const step = nextStepOf(solution, puzzle, progress);
  if (step) return offerStep(step);
  const firstStep = nextStepOf(solution, puzzle, check.readProgress("", puzzle));
  board.tell("neutral", say(exceedsSearchLimit(progress.table) ? "too_many_to_hint" : "no_hint_by_rules", { step: firstStep }));
}

// A step that is only partly written is ignored.
function giveHint() {
  const progress = board.finishSteps();
  const target = `${currentPuzzle.target}`;
  if (["correct", "wrong"].includes(progress.status)) return board.showVerdict();
  if (lastOf(progress.results) === target && progress.leaves([target])) return board.tell("neutral", say("already_made"));
  const onFound = ({ possible, step, left }) => {
    if (possible) offerStep(formatHint(step));
    else board.tell("bad", say("dead_end", { left: left.join(say("card_separator")), target }));
  };
  searchFrom(progress.table, onFound, () => hintFromStoredSolution(progress));
}

function reveal() {
  const show = (solution) => {
    board.clearMessage();
    byId("revealed").replaceChildren(solutionView(solution, currentPuzzle.target, true, cardsOf(currentPuzzle.hand)));
    bringIntoView(byId("revealed"));
  };
  playSearcher.stop();
  if (currentPuzzle.solutions.length) show(currentPuzzle.solutions[0]);
  else searchFrom(null, ({ solution }) => show(solution), showSolveCommand);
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
