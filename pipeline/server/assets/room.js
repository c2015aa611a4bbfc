// Renders the latest room state from the server, and sends it the player's actions. The server does all judging.

const HURRY_SECONDS = 10;

// A tap meant for the previous screen must not hit a button that changes the game, so buttons with the class
// "guarded" ignore taps for this long after each change of screen.
const TAP_GUARD_SECONDS = 1.5;

// Null outside a room. In one, it holds the `connection`, `myId`, latest `state`, `board` and `deadline`.
let room = null;

// Connect to a room. `onLeft(error)` is called on leaving it, with no error if the player chose to leave.
function enterRoom(code, handshake, onLeft) {
  if (room && !room.connection.token) return; // a double tap: the first attempt is still connecting
  room?.connection.end();
  const connection = new RoomConnection(code, handshake, {
    onMessage,
    onLost: () => notify(say("reconnecting"), "neutral"),
    onEnd(error) {
      if (error?.code === "replaced") tabStore.set("seat", null);
      else if (connection.token) forgetSeat(connection.token);
      room = null;
      onLeft(error?.code === "no_room" && connection.token ? { code: "room_gone" } : error);
    },
  });
  room = { connection, unconfirmed: {} };
  notify(say("connecting"), "neutral");
}

function onMessage(message) {
  if (message.type === "welcome") onWelcome(message);
  else if (message.type === "state") showState(message);
  else if (message.type === "verdict") onVerdict(message);
  else if (message.type === "record") showRecord(message);
  else if (message.type === "error") onError(message);
}

// A "wrong_phase" error means that a tap came just too late. It is not shown, since the next state explains it.
function onError(error) {
  if (["round", "text"].includes(error.field)) delete room.unconfirmed.answer;
  if (error.field === "text") room.board.clearMessage();
  if (error.was_right) byId("too-late").hidden = false;
  else if (error.code !== "wrong_phase") notify(errorText(error));
}

function onWelcome({ code, id, token }) {
  room.myId = id;
  room.seat = { code, token };
  room.justConnected = true;
  room.recordRequested = null;
  setRoomInUrl(code);
  byId("room-code").textContent = code;
  byId("code-tiles").replaceChildren(...[...code].map((letter) => element("span", letter)));
  byId("link").value = new URL(`?room=${code}`, location.href);
  byId("local-link").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  notify();
}

// Set the room code in the address bar and in the links to other languages, or remove it if `code` is null.
function setRoomInUrl(code) {
  const address = new URL(location.href);
  if (code) address.searchParams.set("room", code);
  else address.searchParams.delete("room");
  history.replaceState(null, "", address);
  for (const link of document.querySelectorAll("[data-lang]")) {
    address.searchParams.set("lang", link.dataset.lang);
    link.href = address;
  }
}

function showScreen(name) {
  document.body.dataset.screen = name;
  byId("home").hidden = name !== "home";
  byId("room").hidden = byId("room-code").hidden = byId("leave").hidden = name !== "room";
  if (name !== "room") document.body.classList.remove("projector");
}

const playerById = (id) => room.state.players.find((player) => player.id === id);
const roundKey = (state) => state && `${state.round} ${state.cards} ${state.target}`;

function showState(state) {
  const isNewHand = roundKey(state) !== roundKey(room.state);
  const isNewScreen = isNewHand || state.phase !== room.state.phase;
  if (!room.state) rememberSeat({ ...room.seat, name: state.players.find(({ id }) => id === room.myId).name });
  room.state = state;
  room.deadline = performance.now() + 1000 * state.seconds_left;
  const [{ phase }, me] = [state, playerById(room.myId)];
  showScreen("room");
  document.body.classList.toggle("projector", me.watching);
  byId("room").dataset.phase = phase;
  byId("lobby").hidden = phase !== "lobby";
  byId("timing").hidden = phase === "lobby" || phase === "over";
  byId("playing").hidden = phase !== "round" || me.watching;
  byId("shown").hidden = phase === "lobby" || !byId("playing").hidden;
  byId("result").hidden = !state.result;
  byId("champion").hidden = phase !== "over";
  if (isNewHand) room.unconfirmed = {};
  if (isNewScreen) beginScreen(state, me);
  if (!byId("playing").hidden) showOwnProgress(me);
  if (room.justConnected) resendUnconfirmed();
  room.justConnected = false;
  showScores(state, room.myId);
  showHostControls(state);
  requestRecordIfHost(state);
  showClock();
}

function beginScreen(state, me) {
  const game = DATA.games[state.settings.game];
  notify();
  startTapGuard();
  byId("round-number").textContent = say("round", { round: state.round, rounds: state.settings.rounds });
  if (state.phase === "lobby") showSettings(state.settings, game);
  else if (state.phase === "round" && !me.watching) dealHand(state, game);
  else showHand(state, game);
  if (state.result) showResult(state);
  scrollTo(0, 0);
}

function startTapGuard() {
  document.body.classList.add("tap-guard");
  clearTimeout(startTapGuard.timer);
  startTapGuard.timer = setTimeout(() => document.body.classList.remove("tap-guard"), TAP_GUARD_SECONDS * 1000);
}

function showSettings({ game: name, level, rounds, seconds, scoring }, game) {
  const length = `${rounds} × ${say("seconds", { count: seconds })}`;
  const parts = [say(`game_${name}`), level !== "any" && say(level), length, say(`scoring_${scoring}`)];
  byId("settings").replaceChildren(...parts.filter(Boolean).map((part) => element("span.badge", part)));
  byId("room-about").textContent = game.about;
}

// Show the hand read-only, for a watching host or after the round.
function showHand({ cards, target }, { faces, hasNegativeCards }) {
  byId("round-winner").textContent = say("make", { target: `${target}` });
  byId("shown").classList.remove("won");
  layOut(byId("shown-cards"), cardViews(cards, "span", faces, hasNegativeCards));
}

// Format an answer with one step per line. The server sends the steps separated by commas.
function answerText(answer) {
  return answer.split(", ").map((step) => expressionText(`${step} = ${check.valueOfText(step)}`)).join("\n");
}

function roundResultText({ result: { winner, scorers }, settings }) {
  const hasScored = scorers.includes(room.myId);
  if (!winner) return say("nobody_wins_round");
  if (settings.scoring === "everyone") return say(hasScored ? "you_score" : "they_score", { count: scorers.length });
  if (hasScored) return say("you_win_round");
  return playerById(winner) ? say("wins_round", playerById(winner)) : say("round_winner_left");
}

function showResult(state) {
  const { scorers, answer, solution } = state.result;
  byId("round-winner").textContent = roundResultText(state);
  byId("shown").classList.toggle("won", scorers.includes(room.myId));
  byId("champion").replaceChildren(...championViews(state, room.myId));
  byId("too-late").hidden = true;
  byId("winning").hidden = !answer || answer === solution;
  byId("winning-answer").textContent = answer ? answerText(answer) : "";
  byId("solution").textContent = expressionText(`${solution} = ${state.target}`);
}

function showClock() {
  if (!room?.state || room.state.seconds_left === null) return;
  const left = Math.max(room.deadline - performance.now(), 0) / 1000;
  const [wholeSeconds, isPlaying] = [Math.ceil(left), room.state.phase === "round"];
  const minutesAndSeconds = `${Math.floor(wholeSeconds / 60)}:${`${wholeSeconds % 60}`.padStart(2, "0")}`;
  byId("clock").textContent = isPlaying ? minutesAndSeconds : say("next_in", { count: wholeSeconds });
  byId("timing").classList.toggle("hurry", isPlaying && left <= Math.min(HURRY_SECONDS, room.state.settings.seconds / 3));
  byId("time-bar").style.setProperty("--left", isPlaying ? left / room.state.settings.seconds : 0);
}

// Fall back on `execCommand`: a page without TLS, as is usual on a home or school network, has no `navigator.clipboard`.
async function copyLink() {
  byId("link").select();
  const write = navigator.clipboard?.writeText(byId("link").value).then(() => true, () => false);
  if (!(await write) && !document.execCommand("copy")) return;
  byId("copy").textContent = say("copied");
  setTimeout(() => (byId("copy").textContent = say("copy")), 2000);
}

setInterval(showClock, 200);
byId("copy").addEventListener("click", copyLink);
