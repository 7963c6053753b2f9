// A picture of a window that is too wide for the screen opens on its cytosine.

for (const frame of document.querySelectorAll("[data-centred]")) {
  const picture = frame.querySelector("svg").getBoundingClientRect();
  frame.scrollLeft += picture.left + picture.width / 2 - frame.getBoundingClientRect().left - frame.clientWidth / 2;
}
