// The data that page.py embeds, and the notification bar at the top of the page.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const say = speaker(DATA.words);

// Show a notification, or clear it if the text is empty. `tone` is "bad" or "neutral".
function notify(text = "", tone = "bad") {
  byId("notice").textContent = text;
  byId("notice").dataset.tone = tone;
  if (text) bringIntoView(byId("notice"));
}

// Return the message for a server error, in the page's language.
function errorText({ code, field }) {
  return say([`error_${code}`, `error_${field}`].find((key) => key in DATA.words) ?? "error_other");
}
