// Sets up the fan of cards in the header, then reveals the panels.

const fanned = cardViews(cardsOf(INITIAL_PUZZLE[0]), "span", CORNER_FACES, DATA.negativeCards);
fanned.forEach((card, index) => card.style.setProperty("--turn", index - (fanned.length - 1) / 2));
byId("fan").style.setProperty("--cards", Math.max(fanned.length, 4));
byId("fan").append(...fanned);

byId("game").hidden = false;
