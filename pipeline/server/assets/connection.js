// The connection to a room. Once the player has a seat, it comes back by itself whenever it is lost.
// A phone that changes networks is never told that its old connection is dead, so silence counts as a loss too.

const PING_SECONDS = 5;
const PATIENCE = { tap: 3, usual: 12, making: 75 }; // seconds of silence; a new room waits for its first hand
const LONGEST_RETRY_SECONDS = 4;
const FINAL_ERRORS = ["no_room", "unknown_token", "replaced", "removed"];

class RoomConnection {
  // `code` is null for a room that is yet to be made. `onMessage` gets each message of the server, `onLost()` is
  // called when the connection breaks and will be tried again, and `onEnd(error)` when it will not be.
  constructor(code, greeting, { onMessage, onLost, onEnd }) {
    Object.assign(this, { code, greeting, onMessage, onLost, onEnd, failures: 0, watchdogs: [] });
    this.pulse = setInterval(() => this.send(null, PATIENCE.usual), PING_SECONDS * 1000);
    this.open();
  }

  get token() {
    return this.greeting.token;
  }

  open() {
    const address = new URL(this.code ? `rooms/${encodeURIComponent(this.code)}` : "rooms", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.onopen = () => this.socket.send(JSON.stringify({ ...this.greeting, lang: DATA.lang }));
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = () => this.retry();
    this.expectReply(this.code ? PATIENCE.usual : PATIENCE.making);
  }

  // A ping follows the message, so that a live server always has something to reply.
  send(message, patience = PATIENCE.tap) {
    if (!this.isSeated) return;
    for (const each of [message, { type: "ping" }].filter(Boolean)) this.socket.send(JSON.stringify(each));
    this.expectReply(patience);
  }

  expectReply(seconds) {
    this.watchdogs.push(setTimeout(() => this.retry(), seconds * 1000));
  }

  stopExpecting() {
    this.watchdogs.splice(0).forEach((timer) => clearTimeout(timer));
  }

  receive(message) {
    this.stopExpecting();
    if (message.type === "welcome") {
      Object.assign(this, { isSeated: true, failures: 0, code: message.code });
      this.greeting = { type: "resume", token: message.token };
    }
    if (message.type === "error" && (!this.token || FINAL_ERRORS.includes(message.code))) this.end(message);
    else this.onMessage(message);
  }

  retry() {
    if (!this.token) return this.end({ code: "unreachable" });
    this.hangUp();
    this.onLost();
    const seconds = Math.min(0.25 * 2 ** this.failures++, LONGEST_RETRY_SECONDS);
    this.nextTry = setTimeout(() => this.open(), seconds * 1000);
  }

  end(error) {
    this.hangUp();
    clearInterval(this.pulse);
    clearTimeout(this.nextTry);
    this.onEnd(error);
  }

  hangUp() {
    this.stopExpecting();
    this.isSeated = false;
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }
}
