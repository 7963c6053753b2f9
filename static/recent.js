// The jobs that this browser has opened, in its own storage. The server never sees the list.

const KEY = `fourmc-jobs:${document.body.dataset.home}`;
const MOST_JOBS = 12;

// Storage may be switched off, full, or hold something else; the list is then empty.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY)).filter((job) => !job.expires || new Date(job.expires) > new Date());
  } catch {
    return [];
  }
}

function store(jobs) {
  try {
    localStorage.setItem(KEY, JSON.stringify(jobs.slice(0, MOST_JOBS)));
  } catch {}
}

function entry(job) {
  const [item, link, details] = ["li", "a", "span"].map((name) => document.createElement(name));
  const time = new Date(job.created).toLocaleString([], { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
  Object.assign(link, { href: job.address, textContent: job.label });
  Object.assign(details, { className: "quiet", textContent: `${job.kind} · ${time}` });
  item.append(link, details);
  return item;
}

function show(section) {
  const jobs = stored();
  section.querySelector("ul").replaceChildren(...jobs.map(entry));
  section.hidden = !jobs.length;
}

const open = document.querySelector("[data-job]")?.dataset;
const deleted = document.querySelector("[data-deleted]")?.dataset.deleted;
const gone = location.search ? null : document.querySelector("[data-gone]")?.dataset.gone;
if (open || deleted || gone) {
  const others = stored().filter(({ job, address }) => job !== open?.job && job !== deleted && address !== gone);
  store(open ? [{ ...open }, ...others] : others);
}

const section = document.getElementById("recent");
if (section) {
  show(section);
  addEventListener("pageshow", () => show(section));
  section.querySelector("button").addEventListener("click", () => {
    store([]);
    show(section);
  });
}
