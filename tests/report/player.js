// Plays solutions and hints into the board, in each way that a player might. See test_entering_steps.py.

// Cache a pure function of one text. The ways to enter a solution pass through many of the same texts.
function cached(compute) {
  const results = new Map();
  return (text) => results.get(text) ?? results.set(text, compute(text)).get(text);
}

// Drives the editor alone, with no page around it.
class EditorControls {
  deal(puzzle, solution) {
    this.editor = new AnswerEditor({}, puzzle);
    if (puzzle !== this.puzzle) {
      this.puzzle = puzzle;
      this.read = cached(this.editor.read.bind(this.editor));
      this.search = cached((table) => search(puzzle.cards, puzzle.target, puzzle.rules, "", "en", table.split(","))?.());
    }
    this.editor.read = this.read;
    this.solution = solution;
  }
  type(text) {
    const typed = this.editor.box.value + text;
    this.editor.setText(typed, typed.length);
  }
  enter() {
    this.editor.pressEnter();
  }
  tapNumber(number) {
    const { puzzle, progress } = this.editor;
    const unused = [...puzzle.cards.map(String), ...progress.results];
    progress.used.forEach((used) => removeOne(unused, used));
    if (unused.includes(number)) this.editor.tapNumber(number, puzzle.cards.includes(Number(number)));
    return unused.includes(number);
  }
  tapKey(name) {
    this.editor.tapKey(name);
  }
  hint() {
    const progress = this.editor.finishSteps();
    const found = this.search(progress.table.join());
    return found ? formatHint(found.step) : nextStepOf(this.solution, this.puzzle, progress);
  }
  writeHint(step) {
    this.editor.addStep(step);
  }
  check() {
    return this.editor.finishSteps().message;
  }
}

// Drives a report page through its elements.
class PageControls {
  get editor() {
    return board.editor;
  }
  deal({ cards, target }) {
    play(findPuzzle(cards.join(" "), target));
  }
  type(text) {
    board.box.value += text;
    board.box.dispatchEvent(new Event("input"));
  }
  enter() {
    board.box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  }
  tapNumber(number) {
    const view = document.querySelector(`.felt [data-number="${number}"]:not(.used)`);
    view?.click();
    return Boolean(view);
  }
  tapKey(name) {
    document.querySelector(`[data-key="${name}"]`).click();
  }
  async hint() {
    byId("hint").click();
    while (board.part("message").textContent === say("searching")) await new Promise(setTimeout);
    return board.part("step").textContent;
  }
  writeHint() {
    board.part("message button").click();
  }
  check() {
    board.part("check").click();
    return board.part("message").textContent;
  }
}

const KEY_OF_SIGN = { "−": "-", "×": "*", "÷": "/" };
const calculationOf = (step) => step.split(" = ")[0];

function tapCalculation(controls, calculation) {
  for (const piece of calculation.match(/\([-−]?\d+(\/\d+)?\)|^-\d+$|\d+(\/\d+)?|\S/g)) {
    const [, before, digits = "", after] = piece.match(/^(\D*)(\d+)?(.*)$/);
    if (digits && controls.tapNumber(piece.replace(/[()]/g, "").replace("−", "-"))) continue;
    // The piece is a key, a card with a sign of its own, or joined cards.
    for (const key of before) controls.tapKey(KEY_OF_SIGN[key] ?? key);
    const isTapped = !digits || controls.tapNumber(digits) || [...digits].every((digit) => controls.tapNumber(digit));
    if (!isTapped) throw new Error(`${piece} is dimmed or missing`);
    for (const key of after) controls.tapKey(key);
  }
}

function typeLine(controls, text) {
  controls.type(text);
  controls.enter();
  const { box, progress } = controls.editor;
  if (progress.status !== "correct" && !box.value.endsWith("\n")) throw new Error(`no new line after ${text}`);
}

const WAYS_TO_ENTER = {
  typing: (controls, step) => typeLine(controls, step),
  "typing without results": (controls, step) => typeLine(controls, calculationOf(step)),
  tapping(controls, step) {
    tapCalculation(controls, calculationOf(step));
    controls.tapKey("=");
  },
};

async function followHints(controls, enterStep) {
  for (let count = 0; count < 20 && controls.editor.progress.status !== "correct"; count++) {
    enterStep(controls, await controls.hint());
  }
}

// Each row is [cards, target, solution]. Return the number of answers entered, and those that did not end on "Correct".
async function playEveryWay(controls, rows, rules) {
  const outcome = { entered: 0, failures: [] };
  for (const [cards, target, solution] of rows) {
    const puzzle = { cards, target, rules, lang: "en" };
    const shown = cards.includes(Number(solution)) ? solution : expressionText(solution);
    const steps = solutionSteps(solution, cards);
    if (!steps.length) steps.push(`${shown} = ${target}`);
    const plays = {
      "typing it whole": () => typeLine(controls, `${shown} = ${target}`),
      "tapping it whole": () => tapCalculation(controls, shown),
      "writing hints in": () => followHints(controls, (_, step) => controls.writeHint(step)),
    };
    for (const [way, enterStep] of Object.entries(WAYS_TO_ENTER)) {
      plays[`${way}, in steps`] = () => steps.forEach((step) => enterStep(controls, step));
      plays[`${way}, from hints`] = () => followHints(controls, enterStep);
    }
    for (const [way, playIt] of Object.entries(plays)) {
      controls.deal(puzzle, solution);
      const message = await Promise.resolve().then(playIt).then(() => controls.check(), String);
      outcome.entered++;
      if (!/^(Correct|正确)/.test(message)) outcome.failures.push([solution, way, controls.editor.box.value, message]);
    }
  }
  return outcome;
}
