// The first screen, on which a player gives a name and makes or joins a room.

const FAN = [3, 3, 8, 8];

// The code as it was typed, or the one in a link that was pasted.
function typedCode() {
  const typed = byId("code").value.normalize("NFKC");
  return (typed.match(/[?&]room=(\w+)/i)?.[1] ?? typed).replace(/[^a-z\d]/gi, "").toUpperCase();
}

// Somebody who came by a link sees only what it takes to join.
function showHome(invitation) {
  showScreen("home");
  setAddress(invitation);
  byId("home").classList.toggle("invited", Boolean(invitation));
  const seat = browserMemory.get("seat");
  byId("come-back").hidden = !seat || (invitation && seat.code !== invitation);
  if (seat) byId("come-back").textContent = say("come_back", { name: seat.name });
}

function onLeft(error) {
  const mayJoinAgain = error && !["no_room", "room_gone", "removed"].includes(error.code);
  showHome(mayJoinAgain ? new URLSearchParams(location.search).get("room") : null);
  notify(error ? errorText(error) : "");
  if (error?.field === "name") byId("name").focus();
}

function resume({ code, token }) {
  enterRoom(code, { type: "resume", token }, onLeft);
}

function enterByName(code, greeting) {
  const name = byId("name").value.trim();
  if (!name) return onLeft({ field: "name" });
  browserMemory.set("name", name);
  enterRoom(code, { ...greeting, name, key: KEY }, onLeft);
}

function describeGame() {
  byId("game-about").textContent = DATA.games[byId("game").value].about;
}

byId("making").addEventListener("submit", (event) => {
  event.preventDefault();
  const { rounds, seconds, role, ...named } = Object.fromEntries(new FormData(event.target));
  enterByName(null, { type: "create", ...named, rounds: Number(rounds), seconds: Number(seconds), watch: role === "watch" });
});
byId("joining").addEventListener("submit", (event) => {
  event.preventDefault();
  enterByName(typedCode() || "?", { type: "join" });
});
byId("name").addEventListener("keydown", (event) => {
  if (isEnter(event)) byId(typedCode() ? "join" : "make").click();
});
byId("come-back").addEventListener("click", () => {
  const seat = browserMemory.get("seat");
  if (seat) resume(seat);
  else onLeft({ code: "unknown_token" });
});
byId("make-own").addEventListener("click", () => showHome(null));
byId("game").addEventListener("change", describeGame);

function openPage() {
  const invitation = new URLSearchParams(location.search).get("room")?.toUpperCase();
  const seat = tabMemory.get("seat");
  byId("fan").replaceChildren(...cardViews(FAN, "span", {}));
  byId("name").value = browserMemory.get("name") ?? "";
  byId("code").value = invitation ?? "";
  describeGame();
  if (seat && seat.code === (invitation ?? seat.code)) resume(seat);
  else showHome(invitation);
}

openPage();
