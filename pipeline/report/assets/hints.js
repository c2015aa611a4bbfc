// Turns a solution into the next step for a player. Requires elements.js, cards.js and the checker.

// Format a step that the solver found, with the signs −, × and ÷.
const formatHint = (step) => step.replace(/ [-+*/] /, (symbol) => ` ${DISPLAY_SIGNS[symbol.trim()]} `);

// Return those of `operations` that are still to be made to get the `needed` numbers, or null if the player's
// steps do not lead there. It works backwards, replacing a needed result with its operands until the table has them all.
function remainingOperations(operations, needed, progress) {
  if (progress.leaves(needed)) return [];
  for (let index = operations.length - 1; index >= 0; index--) {
    const { left, right, result } = operations[index];
    const others = [...needed];
    if (!removeOne(others, result)) continue;
    const earlier = remainingOperations(operations.slice(0, index), [...others, left, right].filter(Boolean), progress);
    if (earlier) return [...earlier, operations[index]];
  }
  return null;
}

// Return the next step of a given solution, in whatever order or grouping the player has made its other steps.
// Return null if the player has not followed it.
function nextStepOf(solution, { cards, target }, progress) {
  const remaining = remainingOperations(check.operationsOf(solution, cards), [`${target}`], progress);
  if (!remaining) return null;
  return remaining.length ? formatStep(remaining[0]) : `${target} = ${target}`; // a card, or joined cards
}
