// The rest of the page: the fan of cards at its head, and the switch between sizes.

const fanned = cardViews(cardsOf(OPENING[0]), "span", CORNER_FACES, DATA.negativeCards);
fanned.forEach((card, place) => card.style.setProperty("--turn", place - (fanned.length - 1) / 2));
byId("fan").style.setProperty("--cards", Math.max(fanned.length, 4));
byId("fan").append(...fanned);

byId("size-choice")?.addEventListener("change", ({ target }) => {
  for (const part of document.querySelectorAll("[data-size]")) part.hidden = part.dataset.size !== target.value;
});

byId("game").hidden = false;
