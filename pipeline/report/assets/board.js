// The board on which a hand is played: the cards, the keypad, the answer box and a line for messages.
// Its markup is in board.html.jinja. Requires elements.js, cards.js, progress.js and the checker.
// It does not depend on the page around it, which deals the hands and judges the answers.

class Board {
  // `root` is the element of the class "board", and `say` must have the phrases "make" and "so_far".
  // `faces` and `hasNegativeCards` are as for `cardViews`.
  // `onAnswer(text)` is called when the player asks for a verdict, and `onChange()` when the hand or the text changes.
  constructor(root, { rules, lang, faces, hasNegativeCards, say, onAnswer, onChange = () => {} }) {
    Object.assign(this, { root, rules, lang, faces, hasNegativeCards, say, onAnswer, onChange });
    this.box = this.part("answer");
    this.box.addEventListener("input", () => this.refresh());
    this.box.addEventListener("keydown", (event) => this.onKeyDown(event));
    this.part("check").addEventListener("click", () => this.submit());
    this.part("felt").addEventListener("click", ({ target }) => this.onTap(target.closest("[data-number]")));
    for (const keys of root.querySelectorAll(".keys")) {
      keys.addEventListener("click", ({ target }) => this.onKey(target.closest("button")));
    }
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  // Show a new hand. `badges` are optional labels to show beside the target.
  deal(cards, target, ...badges) {
    this.puzzle = { cards, target, rules: this.rules, lang: this.lang };
    this.tapped = new Set();
    const goal = this.say("make", { target: `${target}` });
    this.part("goal").replaceChildren(goal, ...badges.map((badge) => element("span.badge", badge)));
    layOut(this.part("cards"), cardViews(cards, "button", this.faces, this.hasNegativeCards));
    this.box.value = "";
    this.refresh();
  }

  // Show a message until the hand or the text changes. Its tone is "good", "bad" or "neutral".
  tell(tone, ...content) {
    const message = this.part("message");
    message.dataset.tone = tone;
    message.replaceChildren(...content);
    bringIntoView(message);
  }

  clearMessage() {
    this.part("message").replaceChildren();
  }

  // Parse the text in the answer box. See `parseProgress` for the result.
  progress() {
    return parseProgress(this.box.value, this.puzzle);
  }

  // Append a step to the legal steps, replacing any text after them.
  addStep(step) {
    this.box.value = `${this.progress().steps}\n${step}`.trimStart();
    this.refresh();
  }

  // Focus the answer box, unless that would open an on-screen keyboard.
  focus() {
    if (matchMedia("(hover: hover)").matches) this.box.focus({ preventScroll: true });
  }

  refresh() {
    this.clearMessage();
    this.box.style.height = "";
    if (this.box.value) this.box.style.height = `${this.box.scrollHeight + 2 * this.box.clientTop}px`;
    const { results, used } = this.progress();
    this.showResults(results);
    // Tapped cards come first, so that of two equal cards the tapped one is marked as used.
    const views = new Set([...this.tapped, ...this.root.querySelectorAll("[data-number]")]);
    for (const view of views) view.classList.toggle("used", removeOne(used, view.dataset.number));
    this.tapped = new Set([...this.tapped].filter((view) => view.classList.contains("used")));
    this.onChange();
  }

  // Show a button for each step's result. Existing buttons are reused, so that a focused one keeps the focus.
  showResults(results) {
    const container = this.part("results");
    while (container.children.length > results.length) container.lastChild.remove();
    results.forEach((number, index) => {
      const view = container.children[index] ?? container.appendChild(element("button.result"));
      view.textContent = view.dataset.number = number;
    });
    container.scrollLeft = container.scrollWidth;
  }

  // Enter submits the answer. After a legal step that leaves several numbers, it starts a new line instead.
  onKeyDown(event) {
    if (!isEnter(event) || event.shiftKey || this.isPartialAnswer()) return;
    event.preventDefault();
    this.submit();
  }

  // Whether the text consists of legal steps that leave several numbers and do not end in the target.
  isPartialAnswer() {
    const { steps, rest, table } = this.progress();
    return Boolean(steps) && !rest.replace(SEPARATORS, "") && table.length > 1 && lastOf(table) !== `${this.puzzle.target}`;
  }

  // Pass the answer to `onAnswer`. For a partial answer, the board itself reports whether the steps are legal,
  // without revealing whether they can lead to the target.
  submit() {
    const { cards, target } = this.puzzle;
    const { steps, mistake, used } = this.progress();
    const isCorrect = check(this.box.value, cards, target, this.rules).ok;
    if (!isCorrect && this.isPartialAnswer()) this.tell("neutral", this.say("so_far"));
    else if (!isCorrect && mistake && !steps && used.length < cards.length) this.tell("bad", mistake);
    else this.onAnswer(this.box.value);
  }

  onTap(view) {
    if (!view) return;
    if (view.classList.contains("card")) this.tapped.add(view);
    const canJoin = this.rules.joins && view.classList.contains("card") && view.dataset.number.length === 1;
    this.typeOperand(asOperand(view.dataset.number), canJoin);
  }

  onKey(key) {
    const name = key?.dataset.key;
    if (name === "erase") this.erase();
    else if (name === "=") this.finishStep();
    else if (name === "(" || name === "√") this.typeOperand(name);
    else if (name === ")") this.type(name);
    else if (name) this.typeOperator(DISPLAY_SIGNS[name] ?? name);
  }

  beforeCursor() {
    return this.box.value.slice(0, this.box.selectionStart);
  }

  // Return the result of the step that ends at the cursor, or undefined if none does.
  resultAtCursor() {
    const { rest, results } = parseProgress(this.beforeCursor(), this.puzzle);
    return rest ? undefined : lastOf(results);
  }

  // Insert text in place of the selection and the `nReplaced` characters before it.
  // The box is not focused, so a phone shows no keyboard.
  type(text, nReplaced = 0) {
    this.box.setRangeText(text, this.box.selectionStart - nReplaced, this.box.selectionEnd, "end");
    this.refresh();
  }

  // Type a number, a root sign or an opening bracket. After a complete step, this starts a new line.
  // 1 followed by 2 makes 12 only if `canJoin`, which means that the 2 is a card that the rules allow to be joined.
  typeOperand(text, canJoin = false) {
    const needsSpace = !canJoin && /^\d/.test(text) && /\p{Nd}$/u.test(this.beforeCursor());
    this.type((this.resultAtCursor() ? "\n" : needsSpace ? " " : "") + text);
  }

  // Type an operator. Straight after a step, it continues from that step's result, as on a calculator.
  typeOperator(sign) {
    const result = this.resultAtCursor();
    this.type(result ? `\n${asOperand(result)}${sign}` : sign);
  }

  // Type "=" and the value of the calculation before it, which adds that value to the table. Report any error.
  finishStep() {
    if (this.resultAtCursor()) return;
    const { rest } = parseProgress(this.beforeCursor(), this.puzzle);
    const value = evaluateOpenStep(rest, this.rules);
    if (value) this.type(/[=＝]\s*$/.test(rest) ? value : `=${value}`);
    const text = value ? this.beforeCursor() : `${this.beforeCursor()}=0`;
    const { message } = check.replaySteps(text, this.puzzle.cards, this.rules, this.lang);
    if (message) this.tell("bad", message);
  }

  // If the text ends in a calculation that lacks only its result, compute the result and type it.
  finishLastStep() {
    const { rest, mistake } = this.progress();
    if (mistake || check.tokensOf(rest, this.rules).length < 2 || !evaluateOpenStep(rest, this.rules)) return;
    this.box.value = this.box.value.trimEnd();
    this.box.selectionStart = this.box.value.length;
    this.finishStep();
  }

  // Erase the selection, or else what one tap could have typed: a whole number, a sign, or a step's result.
  erase() {
    if (this.box.selectionStart < this.box.selectionEnd) return this.type("");
    const before = this.beforeCursor();
    const numbers = [...this.puzzle.cards.map(String), ...this.progress().results];
    const bracketed = numbers.map(asOperand).find((text) => text[0] === "(" && before.endsWith(text));
    const digits = before.match(/\d\d+$/)?.[0];
    const joinedCard = this.rules.joins && digits && !numbers.includes(digits) && lastOf(digits);
    const stepResult = this.resultAtCursor() && before.match(/\s*=\s*-?[\d/]+\s*$/)?.[0];
    const erased = stepResult || bracketed || joinedCard || before.match(/\s*(\p{Nd}+|\S)?\s*$/u)[0];
    this.type("", erased.length);
  }
}

// Put a negative number or a fraction in brackets, so that it can go anywhere in a calculation.
const asOperand = (number) => (/^\d+$/.test(number) ? number : `(${number})`);

const SEPARATORS = /^[\s,;.，；、。]+/;

// Return the value of a calculation whose result has not been typed yet, or null.
function evaluateOpenStep(text, rules) {
  const calculation = text.replace(SEPARATORS, "").replace(/[=＝]\s*$/, "");
  return /[=＝]/.test(calculation) ? null : check.valueOfText(calculation, rules);
}
