// Reads the hand and the target that are typed for a look-up.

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
