// Dropping files on the page, and an upload that shows its progress.
import { AS_PAGE, parsePage, revealHints } from "./page.js";

// Looked up each time, since a refused upload replaces the form.
const element = (id) => document.getElementById(id);
const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

function say(message, failed = false) {
  Object.assign(element("upload-status"), { textContent: message, className: failed ? "failed" : "" });
}

function setBusy(busy) {
  element("upload").hidden = !busy;
  for (const button of element("submission").querySelectorAll("button:not([type])")) button.disabled = busy;
}

function showForm() {
  revealHints();
  document.querySelector("[role=alert]")?.focus();
}

function showRefusal(request) {
  const page = parsePage(request.responseText);
  const form = page.getElementById("submission");
  if (form) {
    const picker = element("file");
    element("submission").replaceWith(form);
    if (element("lost-files")) {
      element("lost-files").remove();
      element("file").replaceWith(picker); // which still holds them
    }
    showForm();
  } else {
    say(page.querySelector(".message")?.textContent ?? `The server answered ${request.status} ${request.statusText}.`, true);
  }
}

function upload(form, address) {
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  const bar = form.querySelector("progress");
  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
    say(`Uploading: ${megabytes(loaded)} of ${megabytes(total)} MB`);
  };
  request.upload.onload = () => {
    bar.removeAttribute("value");
    say("Checking the input…");
  };
  request.onload = () => (request.status === 200 ? location.assign(request.responseURL) : showRefusal(request));
  request.onerror = () => say("The upload broke off. Check the connection, and try again.", true);
  request.onabort = () => say("Stopped.");
  request.onloadend = () => setBusy(request.status === 200);
  form.querySelector("#upload button").onclick = () => request.abort();
  request.open("POST", address);
  request.setRequestHeader("Accept", AS_PAGE.Accept);
  request.send(new FormData(form));
  setBusy(true);
}

addEventListener("submit", (event) => {
  const form = event.target;
  const files = [...element("file").files];
  if (!files.length) return;
  event.preventDefault();
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > Number(form.dataset.mostBytes)) say(`${megabytes(bytes)} MB is too large. ${form.dataset.limits}`, true);
  else upload(form, event.submitter?.getAttribute("formaction") ?? form.action);
});

addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  element("file").files = event.dataTransfer.files;
  say(`Ready: ${[...event.dataTransfer.files].map((file) => file.name).join(", ")}`);
});

// The Back button brings the page back as it was left, in mid-upload.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  setBusy(false);
  say("");
});
showForm();
