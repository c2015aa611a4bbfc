// Access to the rows that the report embeds, which script_data.py builds.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const INITIAL_PUZZLE = DATA.opening ?? [DATA.sizes[DATA.size].hands[0], DATA.targets[0]]; // a hand and a target
const CORNER_FACES = DATA.playingCards ? DATA.faces : null;
const [UNSOLVABLE, FRACTIONS] = [0, 2]; // verdicts; 1 is solvable in whole numbers

const say = speaker(DATA.words);
const pick = (list) => list[Math.floor(Math.random() * list.length)];
const cardsOf = (hand) => hand.split(" ").map(Number);

function makePuzzle(hand, target, verdict, count, texts, nearest, level) {
  return { hand, target, verdict, count, nearest, level, solutions: texts ? texts.split(" ") : [] };
}

// Return the puzzle in one row. A size's rows are ordered by hand, then by target.
function puzzleAt(size, row) {
  const { hands, verdicts, counts, texts, nearest, levels } = DATA.sizes[size];
  const width = DATA.targets.length;
  const [hand, target] = [hands[Math.floor(row / width)], DATA.targets[row % width]];
  return makePuzzle(hand, target, Number(verdicts[row]), counts?.[row], texts?.[row], nearest?.[row], DATA.levels[levels[row]]);
}

// Return a hand's puzzle for each target, or an empty list if the hand is not embedded.
function puzzlesOf(hand) {
  const size = cardsOf(hand).length;
  const handIndex = DATA.sizes[size]?.hands.indexOf(hand) ?? -1;
  return handIndex < 0 ? [] : DATA.targets.map((_, targetIndex) => puzzleAt(size, handIndex * DATA.targets.length + targetIndex));
}

// Return a hand's first miss, or undefined if the run lacks that column or the hand is not embedded.
function firstMissOf(hand) {
  const size = DATA.sizes[cardsOf(hand).length];
  return size?.firstMisses?.[size.hands.indexOf(hand)];
}

function findPuzzle(hand, target) {
  const listed = DATA.listed.find((row) => row[0] === hand && row[1] === target);
  return puzzlesOf(hand).find((each) => each.target === target) ?? (listed && makePuzzle(...listed));
}
