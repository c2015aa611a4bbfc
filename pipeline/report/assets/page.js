// Sets up the fan of cards in the header and the switch between sizes, then reveals the panels.

const fanned = cardViews(cardsOf(INITIAL_PUZZLE[0]), "span", CORNER_FACES, DATA.negativeCards);
fanned.forEach((card, index) => card.style.setProperty("--turn", index - (fanned.length - 1) / 2));
byId("fan").style.setProperty("--cards", Math.max(fanned.length, 4));
byId("fan").append(...fanned);

byId("size-choice")?.addEventListener("change", ({ target }) => {
  for (const part of document.querySelectorAll("[data-size]")) part.hidden = part.dataset.size !== target.value;
});

byId("game").hidden = false;
