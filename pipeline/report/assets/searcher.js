// Runs the solver's `search` in short time slices, between which the browser can draw and handle input.

const SLICE_MILLISECONDS = 12;
const STEPS_PER_CLOCK_CHECK = 100;

// Runs one search at a time, under the run's rules.
class Searcher {
  // Cancel any running search and start one, from the numbers of `table` if it is given.
  // Return false if the solver cannot handle the puzzle.
  // `onFound` gets the outcome. `onSlow` is called first if one time slice is not enough.
  start({ cards, target, table }, { onFound, onSlow }) {
    this.stop();
    const advance = search(cards, target, DATA.rules, "", DATA.lang, table);
    if (!advance) return false;
    const runSlice = () => {
      const end = performance.now() + SLICE_MILLISECONDS;
      let found;
      do found = advance(STEPS_PER_CLOCK_CHECK);
      while (!found && performance.now() < end);
      if (found) onFound(found);
      else this.timer = setTimeout(runSlice);
      return found;
    };
    if (!runSlice()) onSlow();
    return true;
  }

  stop() {
    clearTimeout(this.timer);
  }
}

// Whether there are too many numbers for the solver. Its only other reason to refuse a puzzle is a house rule.
const exceedsSearchLimit = (numbers) => numbers.length > DATA.limits.searched;

// Explain why the page cannot solve a hand. This text goes before the command that can.
const whyNotSolved = (cards) => say(exceedsSearchLimit(cards) ? "too_many_to_solve" : "not_solved_by_rules");

// Show the command line that solves a hand. Each rule has a flag of the same name.
function solveCommandView(cards, target) {
  const flags = Object.entries(DATA.rules).filter(([rule, value]) => value !== DATA.usualRules[rule]).map(([rule, value]) => {
    const name = rule.replace(/_/g, "-");
    return typeof value === "boolean" ? `--${value ? "" : "no-"}${name}` : `--${name}="${value}"`;
  });
  const words = ["census24 solve", ...cards, `--target ${target}`, ...flags];
  return element("code.command", ...words.flatMap((word) => [" ", element("span", word)]).slice(1));
}
