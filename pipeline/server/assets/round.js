// The player's board during a round. An answer or a pass is kept until the server confirms it, and is resent
// after a reconnect. The server ignores duplicates.

const MAX_ANSWER_LENGTH = 1000; // one more character is sent, so that the checker still sees an overlong answer

function makeBoard({ game }, { rules, faces, hasNegativeCards }) {
  byId("playing").replaceChildren(byId(`board-${game}`).content.cloneNode(true));
  const board = new Board(byId("playing").firstElementChild, {
    ...{ rules, lang: DATA.lang, faces, hasNegativeCards, say },
    onSubmit(text) {
      board.tell("neutral", say("sending"));
      sendForRound({ type: "answer", text: text.slice(0, MAX_ANSWER_LENGTH + 1) });
    },
    onChange: () => tabStore.set("draft", { round: roundKey(room.state), text: board.box.value }),
  });
  board.part("pass").addEventListener("click", () => {
    board.tell("neutral", say("has_passed"));
    sendForRound({ type: "pass" });
  });
  return board;
}

// Put a new hand on the board, and restore any answer that was typed for it before a reload.
function dealHand(state, game) {
  const draft = tabStore.get("draft");
  room.board ??= makeBoard(state.settings, game);
  room.board.deal(state.cards, state.target, { text: draft?.round === roundKey(state) ? draft.text : "" });
  room.board.focus();
}

function showOwnProgress({ passed, solved }) {
  if (passed) delete room.unconfirmed.pass;
  room.board.part("pass").disabled = passed || solved;
  room.board.part("check").disabled = solved;
  if (solved && !room.board.root.querySelector('.message[data-tone="good"]:not(:empty)')) room.board.tell("good", say("has_scored"));
}

function sendForRound(message) {
  room.unconfirmed[message.type] = { ...message, round: room.state.round };
  room.connection.send(room.unconfirmed[message.type]);
}

// The connection may have been slow rather than dead, so resending uses a longer timeout.
function resendUnconfirmed() {
  for (const message of Object.values(room.unconfirmed)) room.connection.send(message, REPLY_TIMEOUT_SECONDS.normal);
}

// The server's message treats a lone step as a whole answer, so the board's message about that step is preferred.
function onVerdict({ ok, message }) {
  delete room.unconfirmed.answer;
  room.board.tell(ok ? "good" : "bad", ok ? say("has_scored") : room.board.editor.progress.mistake ?? message);
}
