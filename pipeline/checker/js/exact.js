// Exact arithmetic on BigInt fractions. `top` is the numerator and `bottom` the denominator.
// A fraction is always in lowest terms, and its denominator is positive.

function fraction(top, bottom) {
  let [common, remainder] = [bottom, top];
  while (remainder) [common, remainder] = [remainder, common % remainder];
  if (bottom / common < 0n) common = -common;
  return { top: top / common, bottom: bottom / common };
}

// Parses a number such as "3", "0.5" or "-8/3".
function parseFraction(number) {
  const [top, bottom = "1"] = number.split("/");
  const [whole, decimals = ""] = top.split(".");
  return fraction(BigInt(whole + decimals), BigInt(bottom) * 10n ** BigInt(decimals.length));
}

const formatFraction = ({ top, bottom }) => (bottom === 1n ? `${top}` : `${top}/${bottom}`);

// Returns the integer root of the given degree, or null if there is none. The search ends once it passes `limit`.
function integerRoot(number, degree, limit) {
  if (number < 2n) return number;
  if (degree > number.toString(2).length) return null;
  let [low, high] = [1n, 2n];
  while (high < limit && high ** degree < number) [low, high] = [high, 2n * high];
  while (low < high) {
    const middle = (low + high) / 2n;
    [low, high] = middle ** degree < number ? [middle + 1n, high] : [low, middle];
  }
  return low ** degree === number ? low : null;
}

function power(x, y) {
  if ((x.top === 0n && y.top <= 0n) || (x.top < 0n && y.bottom > 1n)) return null;
  const [exponent, limit] = [y.top < 0n ? -y.top : y.top, BigInt(MAX_POWER)];
  const parts = [x.top < 0n ? -x.top : x.top, x.bottom].map((part) => {
    const root = y.bottom === 1n ? part : integerRoot(part, y.bottom, limit);
    if (root !== null && root < 2n) return exponent ? root : 1n;
    return root === null || exponent > limit.toString(2).length ? limit + 1n : root ** exponent;
  });
  if (parts.some((part) => part > limit)) return null;
  const [top, bottom] = y.top < 0n ? parts.reverse() : parts;
  return { top: x.top < 0n && exponent % 2n ? -top : top, bottom };
}

function factorial({ top, bottom }) {
  if (bottom !== 1n || top < 0n || top > MAX_FACTORIAL_OPERAND) return null;
  return { top: top > 1n ? top * factorial({ top: top - 1n, bottom }).top : 1n, bottom };
}

function squareRoot(x) {
  const [top, bottom] = [x.top, x.bottom].map((part) => (part < 0n ? null : integerRoot(part, 2n, part)));
  return top === null || bottom === null ? null : { top, bottom };
}

// The operations of game/arithmetic.py, by name. Each returns null where its result is undefined.
const APPLY = {
  "+": (x, y) => fraction(x.top * y.bottom + y.top * x.bottom, x.bottom * y.bottom),
  "-": (x, y) => fraction(x.top * y.bottom - y.top * x.bottom, x.bottom * y.bottom),
  "*": (x, y) => fraction(x.top * y.top, x.bottom * y.bottom),
  "/": (x, y) => (y.top === 0n ? null : fraction(x.top * y.bottom, x.bottom * y.top)),
  "^": power,
  "!": factorial,
  "\u221a": squareRoot,
  minus: ({ top, bottom }) => ({ top: -top, bottom }),
};
