// Small tools for building a page. Text reaches the page only as text nodes.

// An element. A name such as "p.note" gives it classes.
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

// A function `say(key, values)` that fills in one of some phrases. A number gets commas, unless it is given as text.
function speaker(phrases) {
  return (key, values = {}) => phrases[key].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
}

// Scroll no further than it takes to show an element.
function bringIntoView(view) {
  view.scrollIntoView({ block: "nearest" });
}

const lastOf = (list) => list[list.length - 1];

// Remove one copy of an item from a list, and say whether there was one.
function takeFrom(list, item) {
  const place = list.indexOf(item);
  if (place >= 0) list.splice(place, 1);
  return place >= 0;
}

// Whether a key is Enter, other than the one that ends an input method's composition. Safari sends that one
// after the composition has ended, with the code 229.
const isEnter = (event) => event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
