// The solver's numbers: the checker's exact fractions, each with its text, such as "8/3", which names it.

const { parsed, shown, APPLY } = check.exact;

const named = (value) => ({ top: value.top, bottom: value.bottom, text: shown(value) });
const numberOf = (text) => named(parsed(text));
const isZero = (number) => number.top === 0n;
const isNegative = (number) => number.top < 0n;
const isWhole = (number) => number.bottom === 1n;

// The result of one operation. A divisor must not be zero.
const calculate = (x, symbol, y) => named(APPLY[symbol](x, y));
