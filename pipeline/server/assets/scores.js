// The list of players and their scores. Names are always inserted as text, never as HTML.

const HUE_STEP = 137.5; // the golden angle, in degrees, which keeps any number of hues well apart
const MAX_PLAYERS_IN_ONE_COLUMN = 10;
const MAX_WINNERS_IN_HEADLINE = 3; // more are listed below it

// The server ranks the players when the game ends. If nobody who finished it has a point, there is no winner.
const isWinner = ({ rank, score }) => rank === 1 && score > 0;

function showScores(state, myId) {
  const order = (a, b) => (a.rank === null) - (b.rank === null) || b.score - a.score || a.id - b.id;
  const ranked = state.players.filter(({ watching }) => !watching).sort(order);
  byId("scores").replaceChildren(...ranked.map((player) => playerView(player, state, myId)));
  byId("head-count").textContent = ranked.length;
  byId("room").classList.toggle("crowded", ranked.length > MAX_PLAYERS_IN_ONE_COLUMN);
}

function playerView(player, state, myId) {
  const isMe = player.id === myId;
  const marks = { you: isMe, host: player.id === state.host, away: !player.connected, passed: player.passed && state.phase === "round" };
  if (["left", "removed"].includes(player.status)) marks[player.status] = true;
  const notes = Object.keys(marks).filter((key) => marks[key]).map((key) => say(key));
  const hasJustScored = player.solved && state.phase !== "over";

  const avatar = element("span.avatar", [...player.name][0].toUpperCase());
  avatar.style.setProperty("--hue", (20 + player.id * HUE_STEP) % 360);
  avatar.setAttribute("aria-hidden", "true");
  const view = element("li", avatar, element("span.player", element("bdi.name", player.name), element("small", notes.join(" · "))));
  if (hasJustScored) view.append(element("span.badge", "+1"));
  if (state.phase !== "lobby") view.append(element("b.score", player.score));
  if (state.host === myId && player.id > myId) view.append(removeButton(player));
  view.classList.toggle("solved", hasJustScored);
  view.classList.toggle("winner", isWinner(player));
  view.classList.toggle("me", isMe);
  view.classList.toggle("away", !player.connected);
  return view;
}

// The list reorders as the scores change, so the confirmation names the player to be removed.
function removeButton({ id, name }) {
  const button = element("button.quiet.remove.guarded", "×");
  button.title = say("remove", { name });
  button.setAttribute("aria-label", button.title);
  button.addEventListener("click", () => {
    if (confirm(say("sure_to_remove", { name }))) room.connection.send({ type: "remove", id });
  });
  return button;
}

// Return the content of the banner that names the winners of a finished game.
function championViews({ players }, myId) {
  const winners = players.filter(isWinner);
  const names = winners.map(({ name }) => name).join(say("comma"));
  if (winners.length > MAX_WINNERS_IN_HEADLINE) return [say("many_tie", { count: winners.length }), " ", element("small", names)];
  if (winners.length > 1) return [say("tie", { names })];
  if (winners.length === 1) return [winners[0].id === myId ? say("you_win") : say("wins", { name: names })];
  return [say("nobody_wins")];
}
