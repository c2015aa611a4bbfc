// The home screen, where a player enters a name and creates or joins a room.

const FAN_CARDS = [3, 3, 8, 8];

// Return the room code that was typed, or the code in a pasted link.
function typedRoomCode() {
  const typed = byId("code").value.normalize("NFKC");
  return (typed.match(/[?&]room=(\w+)/i)?.[1] ?? typed).replace(/[^a-z\d]/gi, "").toUpperCase();
}

// Show the home screen. A player who followed a link to a room sees only the form for joining.
function showHome(invitedCode) {
  showScreen("home");
  setRoomInUrl(invitedCode);
  byId("home").classList.toggle("invited", Boolean(invitedCode));
  const seat = browserStore.get("seat");
  byId("come-back").hidden = !seat || (invitedCode && seat.code !== invitedCode);
  if (seat) byId("come-back").textContent = say("come_back", { name: seat.name });
}

function onLeft(error) {
  const mayJoinAgain = error && !["no_room", "room_gone", "removed"].includes(error.code);
  showHome(mayJoinAgain ? new URLSearchParams(location.search).get("room") : null);
  notify(error ? errorText(error) : "");
  if (error?.field === "name") byId("name").focus();
}

function resumeSeat({ code, token }) {
  enterRoom(code, { type: "resume", token }, onLeft);
}

function enterByName(code, handshake) {
  const name = byId("name").value.trim();
  if (!name) return onLeft({ field: "name" });
  browserStore.set("name", name);
  enterRoom(code, { ...handshake, name, key: PLAYER_KEY }, onLeft);
}

function describeGame() {
  byId("game-about").textContent = DATA.games[byId("game").value].about;
}

byId("making").addEventListener("submit", (event) => {
  event.preventDefault();
  const { rounds, seconds, role, ...otherSettings } = Object.fromEntries(new FormData(event.target));
  enterByName(null, { type: "create", ...otherSettings, rounds: Number(rounds), seconds: Number(seconds), watch: role === "watch" });
});
byId("joining").addEventListener("submit", (event) => {
  event.preventDefault();
  enterByName(typedRoomCode() || "?", { type: "join" });
});
byId("name").addEventListener("keydown", (event) => {
  if (isEnter(event)) byId(typedRoomCode() ? "join" : "make").click();
});
byId("come-back").addEventListener("click", () => {
  const seat = browserStore.get("seat");
  if (seat) resumeSeat(seat);
  else onLeft({ code: "unknown_token" });
});
byId("make-own").addEventListener("click", () => showHome(null));
byId("game").addEventListener("change", describeGame);

function openPage() {
  const invitedCode = new URLSearchParams(location.search).get("room")?.toUpperCase();
  const seat = tabStore.get("seat");
  byId("fan").replaceChildren(...cardViews(FAN_CARDS, "span", {}));
  byId("name").value = browserStore.get("name") ?? "";
  byId("code").value = invitedCode ?? "";
  describeGame();
  if (seat && seat.code === (invitedCode ?? seat.code)) resumeSeat(seat);
  else showHome(invitedCode);
}

openPage();
