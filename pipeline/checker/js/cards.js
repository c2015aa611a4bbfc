// Parses cards as people type them, for an export and for the page. A port of game/cards.py.

// Converts a card to a number. Text that is neither an integer nor a card letter is returned unchanged.
// `faces` is the value of that rule, if it is set.
function cardValue(card, faces) {
  if (typeof card !== "string") return card;
  const word = normalizeCards(card);
  const [, minus, letter] = word.match(/^(-?)([AJQK])$/) ?? [];
  if (letter) return (minus ? -1 : 1) * (letter === "A" ? FACES.A : (faces ?? FACES[letter]));
  return /^-?\d+(\.0*)?$/.test(word) ? Number(word) : card;
}

const normalizeCards = (text) => text.normalize("NFKC").replace(/[\u2212\u2013]/g, "-").toUpperCase().trim();

// Returns a new list of card values, from a list or from text such as "A 5 5 5" or "[3, 3, 8, 8]".
function cardValues(cards, faces) {
  const words = typeof cards === "string" ? normalizeCards(cards).match(/-?[AJQK](?=[AJQK]*\b)|[^\s,;\u3001()[\]{}]+/g) : cards;
  return Array.isArray(words) ? Array.from(words, (card) => cardValue(card, faces)) : [];
}
