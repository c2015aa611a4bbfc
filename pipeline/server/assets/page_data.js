// What page.py embeds, and the line at the top of the page that says what went wrong.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const say = speaker(DATA.words);

// Show some text there, or nothing. Its tone is "bad" or "neutral".
function notify(text = "", tone = "bad") {
  byId("notice").textContent = text;
  byId("notice").dataset.tone = tone;
  if (text) bringIntoView(byId("notice"));
}

// An error of the server, in the page's language.
function errorText({ code, field }) {
  return say([`error_${code}`, `error_${field}`].find((key) => key in DATA.words) ?? "error_other");
}
