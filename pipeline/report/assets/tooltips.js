// Shows the value of a chart's mark when it is pointed at, tapped, or reached with the arrow keys.

// Return the marks that have a <title>, from left to right. A mark has a `text` and a box in SVG units.
function titledMarks(svg) {
  const marks = [...svg.querySelectorAll("rect > title, circle > title")].map(({ parentNode: shape, textContent: text }) => {
    const { x, y, width, height } = shape.getBBox();
    return { x, y, width, height, text, isColumn: shape.tagName === "rect" };
  });
  return marks.sort((a, b) => a.x + a.width / 2 - (b.x + b.width / 2));
}

// Return a heat map's cells, row by row from the top. The second argument is a CellValues from figures/figure.py.
function cellMarks(svg, { names, rows }) {
  const { a: width, d: height } = svg.querySelector(".cells").transform.baseVal.getItem(0).matrix;
  return names.flatMap((_, fromTop) => names.map((_, column) => {
    const row = names.length - 1 - fromTop;
    const [low, high] = [Math.min(column, row), Math.max(column, row)];
    const text = `${names[low]}, ${names[high]}: ${rows[high][low] || say("never_dealt")}`;
    return { x: column * width, y: fromTop * height, width, height, text };
  }));
}

// Return the index of the mark nearest to a point. For a column, only the horizontal distance counts.
function nearestMark(marks, point) {
  const distances = marks.map(({ x, y, width, height, isColumn }) => (
    Math.hypot(x + width / 2 - point.x, isColumn ? 0 : y + height / 2 - point.y)
  ));
  return distances.indexOf(Math.min(...distances));
}

function addTooltips(chart) {
  const svg = chart.querySelector("svg");
  const cells = JSON.parse(chart.parentNode.dataset.cells ?? "null");
  const [tooltip, ring] = [element("div.tooltip"), element("div.ring")];
  let marks;
  let current = 0;

  // Measure the marks on first use, because a hidden chart has no size.
  // The <title> elements are then removed, or the browser would show its own tooltips too.
  function getMarks() {
    if (!marks) {
      marks = cells ? cellMarks(svg, cells) : titledMarks(svg);
      for (const title of svg.querySelectorAll("title")) title.remove();
    }
    return marks;
  }

  function show(index) {
    current = index;
    const { x, y, width, height, text } = getMarks()[index];
    const view = svg.viewBox.baseVal;
    const scale = chart.clientWidth / view.width;
    const [left, top] = [(x - view.x) * scale, (y - view.y) * scale];
    tooltip.textContent = text;
    ring.hidden = false;
    ring.style.cssText = `left: ${left}px; top: ${top}px; width: ${width * scale}px; height: ${height * scale}px`;
    const centred = left + (width * scale - tooltip.offsetWidth) / 2;
    tooltip.style.cssText = `left: ${Math.max(0, Math.min(centred, chart.clientWidth - tooltip.offsetWidth))}px; top: ${top}px`;
  }

  function hide() {
    tooltip.textContent = "";
    ring.hidden = true;
  }

  function onPointer({ clientX, clientY }) {
    const [frame, view] = [svg.getBoundingClientRect(), svg.viewBox.baseVal];
    const scale = frame.width / view.width;
    show(nearestMark(getMarks(), { x: view.x + (clientX - frame.left) / scale, y: view.y + (clientY - frame.top) / scale }));
  }

  function onKeyDown(event) {
    const upStep = cells ? -cells.names.length : 1;
    const last = getMarks().length - 1;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: upStep, ArrowDown: -upStep, PageUp: 10 * upStep, PageDown: -10 * upStep };
    const index = { Home: 0, End: last }[event.key] ?? current + steps[event.key];
    if (event.key === "Escape") hide();
    if (Number.isNaN(index) || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(index >= 0 && index <= last ? index : current);
  }

  hide();
  tooltip.setAttribute("role", "status");
  chart.append(ring, tooltip);
  chart.tabIndex = 0;
  chart.setAttribute("role", "group");
  chart.setAttribute("aria-label", say("chart_keys"));
  chart.addEventListener("pointermove", onPointer);
  chart.addEventListener("pointerdown", onPointer);
  chart.addEventListener("pointercancel", hide); // the finger is scrolling the page
  chart.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && hide());
  chart.addEventListener("focus", () => show(current));
  chart.addEventListener("blur", hide);
  chart.addEventListener("keydown", onKeyDown);
}

for (const chart of document.querySelectorAll(".chart")) {
  if (chart.querySelector("title, .cells")) addTooltips(chart);
}
