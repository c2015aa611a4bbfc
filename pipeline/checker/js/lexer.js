// Splits text into lexemes. A port of lexer.py. ports.py supplies the upper-case constants.

const isNumber = (token) => /[0-9]$/.test(token);
const withoutSpaces = (lexemes) => lexemes.filter(({ token }) => token !== SPACE);

const escapeRegExp = (symbol) => symbol.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const LEXEME = new RegExp(`[0-9]*\\.[0-9]+|[0-9]+|\\\\?[a-z]+|${SYMBOLS.map(escapeRegExp).join("|")}|.`, "gsu");

const normalizeCharacter = (character) => (
  NORMAL_FORMS[character] ?? (/\p{Surrogate}/u.test(character) ? UNPRINTABLE : character)
);
const normalize = (text) => Array.from(text, normalizeCharacter).join("");

function canonicalNumber(number) {
  const [, whole, decimals] = number.match(/^0*([0-9]*)\.?([0-9]*?)0*$/);
  return (whole || "0") + (decimals && "." + decimals);
}

function tokenize(text) {
  return (text.match(LEXEME) ?? []).flatMap((raw) => {
    const token = isNumber(raw) ? canonicalNumber(raw) : lookup(TOKENS, raw);
    if (token) return [{ token, raw }];
    const letters = [...raw];
    if (!letters.every((letter) => JOINED_LETTERS.includes(letter))) return [{ token: WORD, raw }];
    return letters.map((letter) => ({ token: TOKENS[letter], raw: letter }));
  });
}
