// DOM and list utilities. Text reaches the page only as text nodes, never as HTML.

// Create an element. `name` is a tag with optional classes, such as "p.note".
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const created = document.createElement(tag);
  created.classList.add(...classes);
  created.append(...children);
  return created;
}

// Return a function `say(key, values)` that formats one of `phrases`.
// Numbers get thousands separators, so pass a string to avoid them.
// `{count|# card|# cards}` gives the first form if `count` is 1, and otherwise the second, with the count for `#`.
function speaker(phrases) {
  return (key, values = {}) => phrases[key].replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g, (_, name, one, other) => {
    const text = values[name].toLocaleString("en");
    return one === undefined ? text : (text === "1" ? one : other).split("#").join(text);
  });
}

// Scroll just far enough to show an element.
function bringIntoView(view) {
  view.scrollIntoView({ block: "nearest" });
}

const lastOf = (list) => list[list.length - 1];

// Remove one copy of an item from a list, and return whether there was one.
function removeOne(list, item) {
  const index = list.indexOf(item);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}

// Whether a key event is Enter, other than the Enter that ends an input method's composition. Safari sends that
// one after the composition has ended, with keyCode 229.
const isEnter = (event) => event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
