// A click, or Enter, shows a figure over the page: as large as fits, and never below its own size.
(() => {
  const page = document.documentElement;
  if (page.classList.contains("cdot-enlarges")) return;
  page.classList.add("cdot-enlarges");

  const LARGEST = 2.5; // times its own size
  const isLink = (target) => target.closest("a[*|href]");

  function enlarge(picture, across, down) {
    const [width, height] = [picture.width.baseVal.value, picture.height.baseVal.value];
    const fitting = 0.96 * Math.min(innerWidth / width, innerHeight / height);
    const asShown = picture.getBoundingClientRect().width / width;
    const scale = Math.max(1, asShown, Math.min(fitting, LARGEST));
    const copy = picture.cloneNode(true);
    copy.removeAttribute("tabindex");
    Object.assign(copy.style, { width: `${scale * width}px`, maxWidth: "none" });

    const close = Object.assign(document.createElement("button"), { textContent: "×" });
    close.setAttribute("aria-label", "Close");
    const dialog = Object.assign(document.createElement("dialog"), { className: "cdot-enlarged" });
    dialog.append(close, copy);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    dialog.scrollTo(across * scale * width - innerWidth / 2, down * scale * height - innerHeight / 2);
  }

  // Listening on the document also serves themes that swap pages without loading them.
  document.addEventListener("click", ({ target, clientX, clientY }) => {
    const picture = target.closest?.(".cdot-picture[tabindex]");
    if (!picture || isLink(target)) return;
    const box = picture.getBoundingClientRect();
    enlarge(picture, (clientX - box.left) / box.width, (clientY - box.top) / box.height);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(".cdot-picture")) return;
    event.preventDefault(); // or it would press the close button too
    enlarge(event.target, 0, 0);
  });
})();
