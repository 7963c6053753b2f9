// Buttons that copy the element named by `data-copy`, or else the page's address. Plain HTTP has no clipboard.

for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  const label = [...button.childNodes];
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = button.dataset.copy ? document.getElementById(button.dataset.copy).textContent : location.href;
    button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Could not copy");
    setTimeout(() => button.replaceChildren(...label), 1500);
  });
}
