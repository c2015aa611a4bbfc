// Reads cards as people type them, for an export and for the page. This follows game/cards.py.

// A card as a number. Text that is no whole number or letter stays text. `faces` is that rule's value, if any.
function cardValue(card, faces) {
  if (typeof card !== "string") return card;
  const word = plainCards(card);
  const [, minus, letter] = word.match(/^(-?)([AJQK])$/) ?? [];
  if (letter) return (minus ? -1 : 1) * (letter === "A" ? FACES.A : (faces ?? FACES[letter]));
  return /^-?\d+(\.0*)?$/.test(word) ? Number(word) : card;
}

const plainCards = (text) => text.normalize("NFKC").replace(/[\u2212\u2013]/g, "-").toUpperCase().trim();

// The cards of a list, or of text such as "A 5 5 5" or "[3, 3, 8, 8]", in a new list.
function cardValues(cards, faces) {
  const words = typeof cards === "string" ? plainCards(cards).match(/-?[AJQK](?=[AJQK]*\b)|[^\s,;\u3001()[\]{}]+/g) : cards;
  return Array.isArray(words) ? Array.from(words, (card) => cardValue(card, faces)) : [];
}
