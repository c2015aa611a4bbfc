// Finds a JSON object in a reply. A port of json_replies.py.

function closingBrace(text, start) {
  for (let index = start, depth = 0; index < text.length; index++) {
    depth += (text[index] === "{") - (text[index] === "}");
    if (depth === 0) return index;
  }
  return null;
}

const decodeEscape = (escape, code, character) => (
  code ? normalize(String.fromCharCode(parseInt(code, 16))) : JSON_ESCAPES[character] ?? escape
);

function splitAtLastObject(text) {
  const objectStart = /\{[ \n]*["'][^"']*["'][ \n]*:/g;
  let [start, end] = [null, 0];
  for (let found = objectStart.exec(text); found; found = objectStart.exec(text)) {
    const closing = closingBrace(text, found.index);
    if (!closing) break;
    [start, end, objectStart.lastIndex] = [found.index, closing, closing];
  }
  if (start === null) return null;
  const members = text.slice(start + 1, end).replace(/\\(?:u([0-9a-f]{4})|(.))/gs, decodeEscape);
  return [text.slice(0, start), members, text.slice(end + 1).replace(/^[ \n]*\]/, "")];
}

function answerFields(members) {
  const fields = ANSWER_KEYS.map((key) => new RegExp(`["']${key}["'][ \\n]*:[ \\n]*(["'])(.*?)\\1`, "gs"));
  return fields.flatMap((field) => [...members.matchAll(field)].slice(-1)).map((match) => match[2]);
}
