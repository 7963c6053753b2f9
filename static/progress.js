// Keeps an unfinished job's page up to date, and opens the result when there is one.
import { AS_PAGE, parsePage } from "./page.js";

const PARTS = ["title", "h1", "#progress [role=status]"];

async function update(pause) {
  try {
    const response = await fetch(location.href, { headers: AS_PAGE });
    if (response.status >= 500) throw new Error(response.statusText);
    const page = parsePage(await response.text());
    if (!page.getElementById("progress")) return location.reload();
    for (const part of PARTS) {
      const [shown, fresh] = [document, page].map((source) => source.querySelector(part));
      if (shown.textContent !== fresh.textContent) shown.textContent = fresh.textContent;
    }
    document.querySelector("progress").value = page.querySelector("progress").value;
  } catch {
    document.querySelector(PARTS.at(-1)).textContent = "The server is not answering. Still trying…";
  }
  setTimeout(update, pause, Math.min(pause * 1.2, 2000));
}

setTimeout(update, 250, 300);
