// Stores the player's seat: a room code, a name and a token.
// sessionStorage restores the seat after a reload, and lets two tabs be two players. localStorage outlives the tab,
// so a player who closed it by mistake can be offered the seat again.

// Wrap a Web Storage object, ignoring errors. If the browser blocks storage, the game works but a reload loses the seat.
function jsonStore(storageName) {
  const attempt = (action) => {
    try {
      return action(window[storageName]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(`census24.${key}`))),
    set: (key, value) => attempt((storage) => storage.setItem(`census24.${key}`, JSON.stringify(value))),
  };
}

const [tabStore, browserStore] = [jsonStore("sessionStorage"), jsonStore("localStorage")];

function rememberSeat(seat) {
  tabStore.set("seat", seat);
  browserStore.set("seat", seat);
}

function forgetSeat(token) {
  for (const each of [tabStore, browserStore]) if (each.get("seat")?.token === token) each.set("seat", null);
}

// This browser's secret key. Joining again with the same name and key returns the same seat.
const PLAYER_KEY = browserStore.get("key") ?? crypto.getRandomValues(new Uint32Array(6)).join("-");
browserStore.set("key", PLAYER_KEY);
