// The solver's numbers: the checker's exact fractions, plus a `text` such as "8/3" that serves as a key.

const { parseFraction, formatFraction, APPLY } = check.exact;

const withText = (value) => ({ top: value.top, bottom: value.bottom, text: formatFraction(value) });
const numberFromText = (text) => withText(parseFraction(text));
const isZero = (number) => number.top === 0n;
const isNegative = (number) => number.top < 0n;
const isWhole = (number) => number.bottom === 1n;

// Apply one operator. A divisor must not be zero.
const calculate = (x, symbol, y) => withText(APPLY[symbol](x, y));
