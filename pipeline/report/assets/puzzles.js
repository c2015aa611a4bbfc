// The rows that the report embeds: see script_data.py.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const OPENING = DATA.opening ?? [DATA.sizes[DATA.size].hands[0], DATA.targets[0]]; // a hand and a target
const CORNER_FACES = DATA.playingCards ? DATA.faces : null;
const [UNSOLVABLE, FRACTIONS] = [0, 2]; // verdicts; 1 is solvable in whole numbers

const say = speaker(DATA.words);
const pick = (list) => list[Math.floor(Math.random() * list.length)];
const cardsOf = (hand) => hand.split(" ").map(Number);

function puzzle(hand, target, verdict, count, texts, nearest, level) {
  return { hand, target, verdict, count, nearest, level, solutions: texts ? texts.split(" ") : [] };
}

// The rows of a size go by hand, then by target.
function puzzleAt(size, row) {
  const { hands, verdicts, counts, texts, nearest, levels } = DATA.sizes[size];
  const width = DATA.targets.length;
  const [hand, target] = [hands[Math.floor(row / width)], DATA.targets[row % width]];
  return puzzle(hand, target, Number(verdicts[row]), counts?.[row], texts?.[row], nearest?.[row], DATA.levels[levels[row]]);
}

// A hand's puzzle for each target, or none if the hand is not embedded.
function puzzlesOf(hand) {
  const size = cardsOf(hand).length;
  const place = DATA.sizes[size]?.hands.indexOf(hand) ?? -1;
  return place < 0 ? [] : DATA.targets.map((_, at) => puzzleAt(size, place * DATA.targets.length + at));
}

// It is undefined unless the run has that column, and the hand is embedded.
function firstMissOf(hand) {
  const size = DATA.sizes[cardsOf(hand).length];
  return size?.firstMisses?.[size.hands.indexOf(hand)];
}

function findPuzzle(hand, target) {
  const listed = DATA.listed.find((row) => row[0] === hand && row[1] === target);
  return puzzlesOf(hand).find((each) => each.target === target) ?? (listed && puzzle(...listed));
}
