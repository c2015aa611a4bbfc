// Runs the solver's `search` in short slices, between which the browser can draw and take input.

const SLICE_MILLISECONDS = 12;
const STEPS_BETWEEN_GLANCES = 100; // at the clock

// One search at a time, under the run's rules.
class Searcher {
  // Search on from some steps, in place of any search under way, and return whether the solver takes the puzzle.
  // `onFound` gets the outcome. `onSlow` is called first if one slice is not enough.
  start({ cards, target, steps = "", table }, { onFound, onSlow }) {
    this.stop();
    const advance = search(cards, target, DATA.rules, steps, DATA.lang, table);
    if (!advance) return false;
    const runSlice = () => {
      const end = performance.now() + SLICE_MILLISECONDS;
      let found;
      do found = advance(STEPS_BETWEEN_GLANCES);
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

// Whether the solver declined so many numbers for being too many. Otherwise it was for a house rule.
const areTooMany = (numbers) => numbers.length > DATA.limits.searched;

// Why the page does not solve a hand, to go before the command that does.
const whyNotSolved = (cards) => say(areTooMany(cards) ? "too_many_to_solve" : "not_solved_by_rules");

// The command that solves a hand that the page cannot. Each rule has a flag of its own name.
function solveCommandView(cards, target) {
  const flags = Object.entries(DATA.rules).filter(([rule, value]) => value !== DATA.usualRules[rule]).map(([rule, value]) => {
    const name = rule.replace(/_/g, "-");
    return typeof value === "boolean" ? `--${value ? "" : "no-"}${name}` : `--${name}="${value}"`;
  });
  const words = ["python -m pipeline solve", ...cards, `--target ${target}`, ...flags];
  return element("code.command", ...words.flatMap((word) => [" ", element("span", word)]).slice(1));
}
