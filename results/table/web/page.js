// Shows a chart's figures at once, and on touch. Without scripts the browser shows each title itself.
const tip = document.getElementById("tip");
const figures = new Map();
for (const title of document.querySelectorAll(".hover > title")) {
  figures.set(title.parentNode, title.textContent);
  title.remove();
}

function show(event) {
  tip.hidden = !figures.has(event.target);
  if (tip.hidden) return;
  tip.textContent = figures.get(event.target);
  const page = document.documentElement;
  const beside = (at, size, room) => Math.max(4, at + 18 + size < room ? at + 14 : at - 14 - size);
  tip.style.left = beside(event.clientX, tip.offsetWidth, page.clientWidth) + "px";
  tip.style.top = beside(event.clientY, tip.offsetHeight, page.clientHeight) + "px";
}

addEventListener("pointermove", show);
addEventListener("pointerdown", show);
addEventListener("scroll", () => { tip.hidden = true; });
