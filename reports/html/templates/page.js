for (const viewer of document.querySelectorAll(".viewer")) {
  const part = (selector) => viewer.querySelector(selector);
  const { games, shapes } = JSON.parse(part("script").textContent);
  const slider = part("input");
  const draw = (step) => {
    const game = games[part("select").selectedIndex];
    slider.max = game.frames.length - 1;
    slider.value = step;
    part("svg").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
    part("svg").innerHTML = game.frames[slider.value].map((shape) => shapes[shape]).join("");
    part(".caption").textContent = `${slider.value} of ${slider.max}. ${game.captions[slider.value]}`;
    part(".outcome").textContent = game.outcome;
  };
  const press = (key) => {
    const step = { Home: 0, End: slider.max, ArrowLeft: slider.value - 1, ArrowRight: +slider.value + 1 }[key];
    if (step !== undefined) draw(step);
    return step !== undefined;
  };
  part("select").onchange = () => draw(0);
  slider.oninput = () => draw(slider.value);
  for (const button of viewer.querySelectorAll("button")) button.onclick = () => press(button.dataset.key);
  // The keys work when the viewer has the focus, and the arrows also when it is merely in sight.
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = viewer.getBoundingClientRect();
    const inSight = top < innerHeight && bottom > 0 && event.target === document.body && event.key.startsWith("Arrow");
    if ((inSight || viewer.contains(event.target)) && !event.altKey && press(event.key)) event.preventDefault();
  });
  // On paper, the end of a game says more than its start.
  addEventListener("beforeprint", () => +slider.value || press("End"));
  draw(0);
}

for (const table of document.querySelectorAll(".sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    heading.firstChild.onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const order = (one, other) => {
        const [a, b] = [one, other].map((row) => row.cells[column].dataset.key);
        if (!a || !b) return !a - !b; // Blanks go last either way.
        return sign * (isNaN(a - b) ? a.localeCompare(b, "en", { numeric: true }) : a - b);
      };
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
    };
  });
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => (details.open = true)));
