// The board on which a hand is played: the cards, the keypad, the answer box and a line for messages.
// Its markup is in board.html.jinja. Requires elements.js, cards.js and answer_editor.js.
// It does not depend on the page around it, which deals the hands.

class Board {
  // `root` is the element of the class "board", and `say` must have the phrases "make", "so_far", "cards_left"
  // and "card_separator". `faces` and `hasNegativeCards` are as for `cardViews`.
  // `onChange()` is called when the hand or the text changes.
  // If `onSubmit(text)` is given, it gets each answer that is not empty, and the board gives no verdict itself.
  constructor(root, { rules, lang, faces, hasNegativeCards, say, onChange = () => {}, onSubmit }) {
    Object.assign(this, { root, rules, lang, faces, hasNegativeCards, say, onChange, onSubmit });
    this.box = this.part("answer");
    this.box.addEventListener("input", () => this.refresh());
    this.box.addEventListener("keydown", (event) => this.onKeyDown(event));
    this.part("check").addEventListener("click", () => this.submit());
    this.part("felt").addEventListener("click", ({ target }) => this.onTap(target.closest("[data-number]")));
    for (const keys of root.querySelectorAll(".keys")) {
      keys.addEventListener("click", ({ target }) => this.onKey(target.closest("button")?.dataset.key));
    }
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  // Show a new hand, with an optional `badge` beside the target, and optional `text` in the answer box.
  deal(cards, target, { badge, text } = {}) {
    this.editor = new AnswerEditor(this.box, { cards, target, rules: this.rules, lang: this.lang }, text);
    this.dimmed = [];
    this.part("goal").replaceChildren(this.say("make", { target: `${target}` }));
    if (badge) this.part("goal").append(element("span.badge", badge));
    layOut(this.part("cards"), cardViews(cards, "button", this.faces, this.hasNegativeCards));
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

  // Give the verdict. Unfinished steps are only said to be legal, without revealing whether they can succeed.
  showVerdict() {
    const { status, message, table } = this.editor.progress;
    const [target, left] = [`${this.editor.puzzle.target}`, table.join(this.say("card_separator"))];
    if (status !== "unfinished") this.tell(status === "correct" ? "good" : "bad", message);
    else this.tell("neutral", this.say(lastOf(table) === target ? "cards_left" : "so_far", { left, target }));
  }

  // Write in any missing results, and return the result of `check.readProgress`.
  finishSteps() {
    const progress = this.editor.finishSteps();
    this.refresh();
    return progress;
  }

  addStep(step) {
    this.editor.addStep(step);
    this.refresh();
  }

  // Focus the answer box, unless that would open an on-screen keyboard.
  focus() {
    if (matchMedia("(hover: hover)").matches) this.box.focus({ preventScroll: true });
  }

  // Update the board to match the text. `tapped` is the card or result that has just been tapped, if any.
  refresh(tapped) {
    this.clearMessage();
    this.box.style.height = "";
    if (this.box.value) this.box.style.height = `${this.box.scrollHeight + 2 * this.box.clientTop}px`;
    this.showResults(this.editor.progress.results);
    this.dimUsedNumbers(tapped);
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

  // Among equal numbers, those that were dimmed before stay so, and the one that was tapped comes next.
  dimUsedNumbers(tapped) {
    const views = [...this.root.querySelectorAll("[data-number]")];
    const used = [...this.editor.progress.used];
    const candidates = new Set([...this.dimmed, tapped, ...views].filter((view) => views.includes(view)));
    this.dimmed = [...candidates].filter((view) => removeOne(used, view.dataset.number));
    for (const view of views) view.classList.toggle("used", this.dimmed.includes(view));
  }

  onKeyDown(event) {
    if (!isEnter(event) || event.shiftKey) return;
    event.preventDefault();
    if (!this.editor.pressEnter()) return this.submit();
    this.refresh();
    this.showVerdict();
  }

  submit() {
    const { status } = this.finishSteps();
    if (this.onSubmit && status !== "empty") this.onSubmit(this.box.value);
    else this.showVerdict();
  }

  onTap(view) {
    if (!view) return;
    this.editor.tapNumber(view.dataset.number, view.classList.contains("card"));
    this.refresh(view);
  }

  onKey(name) {
    if (!name) return;
    this.editor.tapKey(name);
    this.refresh();
    if (name === "=" && ["empty", "incomplete", "wrong"].includes(this.editor.progress.status)) this.showVerdict();
  }
}
