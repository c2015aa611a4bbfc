// The switch between sizes. Its choice and that of the Play panel are kept in the history entry, which
// survives a reload even for a file:// page, where storage may be blocked or shared with other reports.

const sizeRadios = [...document.querySelectorAll("#size-choice input")];

function showSize(size) {
  for (const radio of sizeRadios) radio.checked = radio.value === size;
  for (const part of document.querySelectorAll("[data-size]")) part.hidden = part.dataset.size !== size;
}

function saveSizes() {
  history.replaceState({ shown: sizeRadios.find((radio) => radio.checked).value, played: byId("play-size").value }, "");
}

// The report may have been rebuilt with other sizes since they were saved.
function restoreSizes({ shown, played }) {
  if (shown in DATA.sizes) showSize(shown);
  if (played in DATA.sizes) {
    byId("play-size").value = played;
    byId("play-size").dispatchEvent(new Event("change"));
  }
}

if (sizeRadios.length) {
  restoreSizes(history.state ?? {});
  byId("size-choice").addEventListener("change", ({ target }) => {
    showSize(target.value);
    saveSizes();
  });
  byId("play-size").addEventListener("change", saveSizes);
  addEventListener("hashchange", saveSizes); // a link within the page starts a new history entry
}
