// The WebSocket connection to a room. Once the player has joined, it reconnects automatically.
// A phone that changes networks gets no close event for its old connection, so a missing reply also triggers a reconnect.

const PING_SECONDS = 5;
const REPLY_TIMEOUT_SECONDS = { tap: 3, normal: 12, create: 75 }; // creating a room waits for its first hand
const MAX_RETRY_SECONDS = 4;
const FATAL_ERRORS = ["no_room", "unknown_token", "replaced", "removed"];

class RoomConnection {
  // `code` is null when creating a room. `onMessage` receives each message from the server. `onLost()` is called
  // when the connection drops and will be retried, and `onEnd(error)` when it will not.
  constructor(code, handshake, { onMessage, onLost, onEnd }) {
    Object.assign(this, { code, handshake, onMessage, onLost, onEnd, failures: 0, replyTimers: [] });
    this.pingTimer = setInterval(() => this.send(null, REPLY_TIMEOUT_SECONDS.normal), PING_SECONDS * 1000);
    this.open();
  }

  get token() {
    return this.handshake.token;
  }

  open() {
    const address = new URL(this.code ? `rooms/${encodeURIComponent(this.code)}` : "rooms", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.onopen = () => this.socket.send(JSON.stringify({ ...this.handshake, lang: DATA.lang }));
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = () => this.retry();
    this.expectReply(this.code ? REPLY_TIMEOUT_SECONDS.normal : REPLY_TIMEOUT_SECONDS.create);
  }

  // Send a message, if there is one, and then a ping, so that a live server always replies.
  send(message, timeoutSeconds = REPLY_TIMEOUT_SECONDS.tap) {
    if (!this.isJoined) return;
    for (const each of [message, { type: "ping" }].filter(Boolean)) this.socket.send(JSON.stringify(each));
    this.expectReply(timeoutSeconds);
  }

  expectReply(seconds) {
    this.replyTimers.push(setTimeout(() => this.retry(), seconds * 1000));
  }

  clearReplyTimers() {
    this.replyTimers.splice(0).forEach((timer) => clearTimeout(timer));
  }

  receive(message) {
    this.clearReplyTimers();
    if (message.type === "welcome") {
      Object.assign(this, { isJoined: true, failures: 0, code: message.code });
      this.handshake = { type: "resume", token: message.token };
    }
    if (message.type === "error" && (!this.token || FATAL_ERRORS.includes(message.code))) this.end(message);
    else this.onMessage(message);
  }

  retry() {
    if (!this.token) return this.end({ code: "unreachable" });
    this.closeSocket();
    this.onLost();
    const seconds = Math.min(0.25 * 2 ** this.failures++, MAX_RETRY_SECONDS);
    this.retryTimer = setTimeout(() => this.open(), seconds * 1000);
  }

  end(error) {
    this.closeSocket();
    clearInterval(this.pingTimer);
    clearTimeout(this.retryTimer);
    this.onEnd(error);
  }

  closeSocket() {
    this.clearReplyTimers();
    this.isJoined = false;
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }
}
