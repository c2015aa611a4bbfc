// Renders cards and solutions. Requires elements.js and the checker.

const DISPLAY_SIGNS = { "+": "+", "-": "−", "*": "×", "/": "÷" };
const MAX_CARDS_PER_ROW = 6;

// Create a `tag` element for each card. Suits alternate, so that equal cards look different.
// Given `faces`, such as {K: 13}, the corners show the rank. In a game with negative cards, those are the red ones.
function cardViews(cards, tag, faces, hasNegativeCards = false) {
  const redIsNegative = hasNegativeCards || cards.some((card) => card < 0);
  return cards.map((card, index) => {
    const rank = Math.abs(card);
    const cornerText = faces ? `${Object.keys(faces).find((letter) => faces[letter] === rank) ?? rank}\n` : "";
    const suit = redIsNegative ? 2 * (index % 2) + Number(card < 0) : index % 4;
    const corner = element("small", cornerText + "♠♥♣♦"[suit] + "\ufe0e");
    corner.setAttribute("aria-hidden", "true");
    const view = element(`${tag}.card.${suit % 2 ? "red" : "black"}`, corner, element("b", `${card}`.replace("-", "−")), corner.cloneNode(true));
    view.style.setProperty("--digits", Math.max(`${card}`.length, 2));
    view.dataset.number = card;
    return view;
  });
}

// Put card elements into a container of the class "cards", in rows of about equal length.
function layOut(container, views) {
  const rows = Math.ceil(views.length / MAX_CARDS_PER_ROW);
  container.style.setProperty("--columns", rows ? Math.ceil(views.length / rows) : 1);
  container.style.setProperty("--scale", rows > 1 ? 0.72 : 1);
  container.replaceChildren(...views);
  return container;
}

// Format one of the results of `check.operationsOf` as a step.
// A negative number goes in brackets, and so does a fraction unless it is added or subtracted.
function formatStep({ left, symbol, right, result }) {
  const isBinary = Boolean(left && right);
  const needsBrackets = (value) => value.startsWith("-") || (value.includes("/") && !(isBinary && "+-".includes(symbol)));
  const operand = (value = "") => (needsBrackets(value) ? `(${value})` : value);
  return `${[operand(left), DISPLAY_SIGNS[symbol] ?? symbol, operand(right)].join(isBinary ? " " : "")} = ${result}`;
}

// Return a line of text for each operation of a solution. `cards` distinguishes a negative card from a unary minus.
const solutionSteps = (solution, cards) => check.operationsOf(solution, cards).map(formatStep);

// Format an expression for display, with the signs −, × and ÷, and spaces around binary operators.
function expressionText(expression) {
  return expression.replace(/([\d!)])([-+*/])/g, "$1 $2 ").replace(/[-+*/]/g, (symbol) => DISPLAY_SIGNS[symbol]);
}

function solutionView(solution, target, open, cards) {
  const text = expressionText(solution);
  const steps = element("ol", ...solutionSteps(solution, cards).map((line) => element("li", line)));
  const summary = element("summary", `${text} `, element("span", `= ${target}`));
  return Object.assign(element("details.solution", summary, steps), { open });
}
