// The board on which a hand is played: the cards, the keypad, the answer box and a line for messages.
// Its markup is in board.html.jinja. It needs elements.js, cards.js, progress.js and the checker, and it knows
// nothing of the page around it, which deals the hands and judges the answers.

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

  // Start on a hand. Any `badges` are words to show beside the target.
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

  // How far the text in the box has got, as `progressOf` gives it.
  progress() {
    return progressOf(this.box.value, this.puzzle);
  }

  // Write a step after the legal ones, in place of anything unfinished.
  addStep(step) {
    this.box.value = `${this.progress().steps}\n${step}`.trimStart();
    this.refresh();
  }

  // Move the cursor to the box, unless that would bring up a keyboard on the screen.
  focus() {
    if (matchMedia("(hover: hover)").matches) this.box.focus({ preventScroll: true });
  }

  refresh() {
    this.clearMessage();
    this.box.style.height = "";
    if (this.box.value) this.box.style.height = `${this.box.scrollHeight + 2 * this.box.clientTop}px`;
    const { results, used } = this.progress();
    this.showResults(results);
    // Of two equal cards, the one that was tapped is the one that is spent.
    const views = new Set([...this.tapped, ...this.root.querySelectorAll("[data-number]")]);
    for (const view of views) view.classList.toggle("used", takeFrom(used, view.dataset.number));
    this.tapped = new Set([...this.tapped].filter((view) => view.classList.contains("used")));
    this.onChange();
  }

  // The buttons are kept from one call to the next, so that one with the focus keeps it.
  showResults(results) {
    const holder = this.part("results");
    while (holder.children.length > results.length) holder.lastChild.remove();
    results.forEach((number, place) => {
      const view = holder.children[place] ?? holder.appendChild(element("button.result"));
      view.textContent = view.dataset.number = number;
    });
    holder.scrollLeft = holder.scrollWidth;
  }

  // Enter asks for the verdict. After a legal step that leaves several numbers, it starts a new line as usual.
  onKeyDown(event) {
    if (!isEnter(event) || event.shiftKey || this.isUnderWay()) return;
    event.preventDefault();
    this.submit();
  }

  // Whether the text is legal steps that are not meant as a whole answer yet.
  isUnderWay() {
    const { steps, rest, table } = this.progress();
    return Boolean(steps) && !rest.replace(SEPARATORS, "") && table.length > 1 && lastOf(table) !== `${this.puzzle.target}`;
  }

  // The board itself speaks of an answer that has only begun. It says nothing of where the steps lead.
  submit() {
    const { cards, target } = this.puzzle;
    const { steps, mistake, used } = this.progress();
    const isRight = check(this.box.value, cards, target, this.rules).ok;
    if (!isRight && this.isUnderWay()) this.tell("neutral", this.say("so_far"));
    else if (!isRight && mistake && !steps && used.length < cards.length) this.tell("bad", mistake);
    else this.onAnswer(this.box.value);
  }

  onTap(view) {
    if (!view) return;
    if (view.classList.contains("card")) this.tapped.add(view);
    const canJoin = this.rules.joins && view.classList.contains("card") && view.dataset.number.length === 1;
    this.begin(asOperand(view.dataset.number), canJoin);
  }

  onKey(key) {
    const name = key?.dataset.key;
    if (name === "erase") this.erase();
    else if (name === "=") this.finishStep();
    else if (name === "(" || name === "√") this.begin(name);
    else if (name === ")") this.type(name);
    else if (name) this.operate(SIGN_OF[name] ?? name);
  }

  beforeCursor() {
    return this.box.value.slice(0, this.box.selectionStart);
  }

  // The result of the step that ends at the cursor, if one does.
  resultAtCursor() {
    const { rest, results } = progressOf(this.beforeCursor(), this.puzzle);
    return rest ? undefined : lastOf(results);
  }

  // Replace the selection, and so many characters before it. The box gets no focus, so a phone shows no keyboard.
  type(text, back = 0) {
    this.box.setRangeText(text, this.box.selectionStart - back, this.box.selectionEnd, "end");
    this.refresh();
  }

  // Type a number, a root or an opening bracket. After a step it starts the next.
  // 1 then 2 make 12 only if the 2 is a card that the rules let join.
  begin(text, canJoin = false) {
    const needsSpace = !canJoin && /^\d/.test(text) && /\p{Nd}$/u.test(this.beforeCursor());
    this.type((this.resultAtCursor() ? "\n" : needsSpace ? " " : "") + text);
  }

  // Straight after a step, an operator goes on from its result, as on a calculator.
  operate(sign) {
    const result = this.resultAtCursor();
    this.type(result ? `\n${asOperand(result)}${sign}` : sign);
  }

  // Type "=" and the value of the calculation before it, which then lies on the table. Or say why it has none.
  finishStep() {
    if (this.resultAtCursor()) return;
    const { rest } = progressOf(this.beforeCursor(), this.puzzle);
    const value = valueOfOpenStep(rest, this.rules);
    if (value) this.type(/[=＝]\s*$/.test(rest) ? value : `=${value}`);
    const text = value ? this.beforeCursor() : `${this.beforeCursor()}=0`;
    const { message } = check.tablesLeftBy(text, this.puzzle.cards, this.rules, this.lang);
    if (message) this.tell("bad", message);
  }

  // If the text ends in a calculation that lacks only its result, work that out.
  finishLastStep() {
    const { rest, mistake } = this.progress();
    if (mistake || check.tokensIn(rest, this.rules).length < 2 || !valueOfOpenStep(rest, this.rules)) return;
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

// A number as it can be typed anywhere in a calculation.
const asOperand = (number) => (/^\d+$/.test(number) ? number : `(${number})`);

const SEPARATORS = /^[\s,;.，；、。]+/;

// The value of a calculation that has no result written yet, or null.
function valueOfOpenStep(text, rules) {
  const calculation = text.replace(SEPARATORS, "").replace(/[=＝]\s*$/, "");
  return /[=＝]/.test(calculation) ? null : check.worthOf(calculation, rules);
}
