// Edits the text of an answer for the board's cards and keys. `check.readProgress` decides what the text means.
// Requires elements.js, cards.js and the checker.

class AnswerEditor {
  // `box` is a textarea. Only its value and selection are used, so it is never focused, and a phone shows no keyboard.
  // `puzzle` has the `cards`, `target`, `rules` and `lang`.
  constructor(box, puzzle, text = "") {
    Object.assign(this, { box, puzzle, undoStack: [], latestReading: null });
    this.setText(text, text.length);
  }

  get progress() {
    return this.read(this.box.value);
  }

  read(text) {
    if (this.latestReading?.text !== text) this.latestReading = { text, ...check.readProgress(text, this.puzzle) };
    return this.latestReading;
  }

  // Type a card or a result. 1 followed by 2 makes 12 only if the 2 is a card that the rules allow to be joined.
  tapNumber(number, isCard) {
    const canJoin = this.puzzle.rules.joins && isCard && number.length === 1;
    const operand = asOperand(number);
    const needsSpace = !canJoin && operand === number && /\p{Nd}$/u.test(this.beforeCursor());
    this.insert((this.resultAtCursor() ? "\n" : needsSpace ? " " : "") + operand);
  }

  // Act on a key of the keypad. Straight after a step, an operator continues from its result, as on a calculator.
  tapKey(name) {
    if (name === "erase") return this.erase();
    if (name === "=") return this.replaceText(this.progress.closed ?? this.box.value);
    const result = name !== ")" && this.resultAtCursor();
    const startsOperand = name === "(" || name === "√" || (name === "-" && this.puzzle.rules.signs);
    const newStep = result ? `\n${startsOperand ? "" : asOperand(result)}` : "";
    this.insert(newStep + (DISPLAY_SIGNS[name] ?? name));
  }

  // Write in the result of each step that lacks only that, and return the progress. Enter, Check and Hint start here.
  finishSteps() {
    let text = this.box.value;
    while (this.read(text).status === "needs_result") text = this.read(text).closed;
    this.replaceText(text);
    return this.progress;
  }

  // Act on Enter, which starts a new line if more steps are to come. Return false if it should submit the answer.
  pressEnter() {
    const isUnfinished = this.finishSteps().status === "unfinished";
    if (isUnfinished) this.replaceText(`${this.box.value.trimEnd()}\n`);
    return isUnfinished;
  }

  // Append a step to the legal steps, replacing any text after them.
  addStep(step) {
    this.replaceText(`${this.progress.steps}\n${step}`.trimStart());
  }

  // Undo the last tap. In text that was typed, erase the selection, or else the number or sign before the cursor.
  erase() {
    const { value, selectionStart, selectionEnd } = this.box;
    const edit = lastOf(this.undoStack);
    if (edit?.text === value && edit.cursor === selectionStart && edit.cursor === selectionEnd) {
      this.setText(...this.undoStack.pop().before);
      return;
    }
    const nErased = selectionStart < selectionEnd ? 0 : this.beforeCursor().match(/\s*(\p{Nd}+|\S)?\s*$/u)[0].length;
    this.setText(value.slice(0, selectionStart - nErased) + value.slice(selectionEnd), selectionStart - nErased);
  }

  beforeCursor() {
    return this.box.value.slice(0, this.box.selectionStart);
  }

  // Return the result of the step that ends at the cursor, or undefined if none does.
  resultAtCursor() {
    const { endsWithStep, results } = this.read(this.beforeCursor());
    return endsWithStep ? lastOf(results) : undefined;
  }

  // Insert text in place of the selection.
  insert(text) {
    const start = this.beforeCursor() + text;
    this.replaceText(start + this.box.value.slice(this.box.selectionEnd), start.length);
  }

  // Change the text in a way that `erase` can undo.
  replaceText(text, cursor = text.length) {
    if (text === this.box.value) return;
    this.undoStack.push({ text, cursor, before: [this.box.value, this.box.selectionEnd] });
    this.setText(text, cursor);
  }

  setText(text, cursor) {
    this.box.value = text;
    this.box.selectionStart = this.box.selectionEnd = cursor;
  }
}

// Put a negative number or a fraction in brackets, so that it can go anywhere in a calculation.
const asOperand = (number) => (/^\d+$/.test(number) ? number : `(${number})`);
