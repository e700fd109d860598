// Shows what the server sends and sends what the user does. Data only ever becomes textContent, never markup.

import { setUpMicrophone } from "./microphone.js";

const RECONNECT_MS = 1000;
const TOAST_MS = 4000;
const DOUBLE_CLICK_MS = 500;

const find = (selector, within = document) => within.querySelector(selector);
const copyOf = (template) => find(template).content.firstElementChild.cloneNode(true);
const [log, input, replying, typing, toast] = ["#log", "textarea", "#replying", "#typing", "#toast"].map((s) => find(s));
const hasKeyboard = matchMedia("(hover: hover)");

const texts = new Map(); // Of the bot's messages by id, for quotes.
const unsent = [];
let socket;
let replyTo = null;
let lastQuestion = "";
let toastTimer;
let lastClick = {};

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    find("#offline").hidden = true;
    flush();
  };
  socket.onmessage = ({ data }) => handle(JSON.parse(data));
  socket.onclose = () => {
    find("#offline").hidden = false;
    typing.hidden = true;
    setTimeout(connect, RECONNECT_MS);
  };
}

function send(message) {
  unsent.push(message);
  flush();
  if (hasKeyboard.matches) input.focus();
}

// What is said while the socket is down goes once it is back.
function flush() {
  while (socket.readyState === WebSocket.OPEN && unsent.length) socket.send(JSON.stringify(unsent.shift()));
}

const handle = (event) => handlers[event.type](event);
const handlers = {
  history({ events }) {
    log.replaceChildren();
    events.forEach(handle);
  },
  question({ text, reply_to, file, voice }) {
    const article = copyOf("#question");
    fill(find(".text", article), text);
    fill(find("blockquote", article), texts.get(reply_to));
    if (!file) find("svg", article).remove();
    if (!file && !voice && !text.startsWith("/")) lastQuestion = text;
    show(article);
  },
  message(message) {
    texts.set(message.id, message.text);
    show(render(message));
  },
  typing({ on, tagline }) {
    find("#tagline").textContent = tagline;
    typing.hidden = !on;
    if (on && log.lastElementChild?.matches(".question")) typing.scrollIntoView();
  },
  toast({ text }) {
    toast.textContent = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
  },
};

function fill(element, text) {
  if (text) element.textContent = text;
  else element.remove();
}

function show(article) {
  find("#welcome").hidden = true;
  log.append(article);
  article.scrollIntoView({ block: "start" });
}

function render({ id, kind, text, footer, code, file, buttons }) {
  const article = copyOf("#message");
  article.classList.add(kind);
  article.classList.toggle("code", code);
  fill(find(".text", article), text);
  fill(find(".counted", article), footer);
  attach(article, file, `/files/${encodeURIComponent(id)}`);
  find(".reply", article).onclick = () => setReply(id);
  find(".buttons", article).prepend(...buttons.map((button) => renderButton(button, kind === "clarify")));
  if (!buttons.length && kind !== "clarify") find(".buttons", article).remove(); // A notice takes no reply.
  return article;
}

function attach(article, file, address) {
  const [chart, download] = [find(".chart", article), find(".download", article)];
  if (file?.chart) {
    const picture = find("img", chart);
    picture.onload = () => article === log.lastElementChild && article.scrollIntoView({ block: "start" });
    picture.onerror = () => chart.remove();
    chart.href = picture.src = address;
  } else chart.remove();
  if (file && !file.chart) {
    download.href = address;
    find("small", download).textContent = file.name;
  } else download.remove();
}

// A choice in a clarification reads as the user's own reply.
function renderButton({ label, data }, echo) {
  const button = document.createElement("button");
  button.textContent = label;
  button.onclick = () => {
    button.classList.add("pressed");
    send({ press: data, text: echo ? label : "" });
  };
  return button;
}

function setReply(id) {
  replyTo = id;
  replying.hidden = !id;
  find("blockquote", replying).textContent = texts.get(id) ?? "";
  input.focus();
}

find("form").onsubmit = (event) => {
  event.preventDefault();
  if (!input.value.trim()) return;
  send({ text: input.value.toWellFormed(), reply_to: replyTo });
  input.value = "";
  setReply(null);
};

input.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) find("form").requestSubmit();
  else if (event.key === "ArrowUp" && !input.value) input.value = lastQuestion;
  else return;
  event.preventDefault();
};

document.onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  if (!replyTo && !typing.hidden) send({ text: "/cancel" });
  setReply(null);
};

find("button", replying).onclick = () => setReply(null);
for (const button of document.querySelectorAll("[data-say]")) button.onclick = () => send({ text: button.dataset.say });

// The second half of a double click is dropped, even if the page has moved and something else is under the pointer.
function dropRepeat(event) {
  const button = event.target.closest("button");
  const isSoon = event.timeStamp - lastClick.at < DOUBLE_CLICK_MS;
  if (event.detail > 1 ? button || isSoon : isSoon && button === lastClick.button) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button && event.type === "click" && event.isTrusted) lastClick = { button, at: event.timeStamp };
}
for (const type of ["mousedown", "click"]) document.addEventListener(type, dropRepeat, { capture: true });

const [picker, dropZone] = [find("input[type=file]"), find("#drop")];

async function upload(files) {
  const { limit, tooLarge, failed } = picker.dataset;
  for (const file of files) {
    const refuse = (text) => handlers.toast({ text: `${file.name}: ${text}` });
    if (file.size > Number(limit)) {
      refuse(tooLarge);
      continue;
    }
    try {
      const response = await fetch(`/files?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
      if (!response.ok) refuse(await response.text());
    } catch {
      refuse(failed);
    }
  }
}

find("#attach").onclick = () => picker.click();
picker.onchange = () => {
  upload([...picker.files]);
  picker.value = ""; // Otherwise the same file could not be picked again.
};
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  dropZone.hidden = false;
};
dropZone.ondragleave = () => (dropZone.hidden = true);
document.ondrop = (event) => {
  dropZone.hidden = true;
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload([...event.dataTransfer.files]);
};

function takeReply() {
  const id = replyTo;
  setReply(null);
  return id;
}

if (find("#microphone")) setUpMicrophone(find("#microphone"), { takeReply, toast: (text) => handlers.toast({ text }) });

connect();
