// Remembers the player's seat, which is a room's code with a name and a token.
// The tab's own memory brings a player back after a reload, and lets two tabs be two players. The browser's memory
// outlasts the tab, so that whoever closed it by mistake can be offered the seat again.

// A browser may refuse to store anything. The game then works, but a reload loses the seat.
function memory(storageName) {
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

const [tabMemory, browserMemory] = [memory("sessionStorage"), memory("localStorage")];

function rememberSeat(seat) {
  tabMemory.set("seat", seat);
  browserMemory.set("seat", seat);
}

function forgetSeat(token) {
  for (const each of [tabMemory, browserMemory]) if (each.get("seat")?.token === token) each.set("seat", null);
}

// The secret that this browser gives with a name. Joining again by that name then leads to the same seat.
const KEY = browserMemory.get("key") ?? crypto.getRandomValues(new Uint32Array(6)).join("-");
browserMemory.set("key", KEY);
