{
  const viewer = document.currentScript.parentElement;
  const part = (selector) => viewer.querySelector(selector);
  const { games, pieces } = JSON.parse(part("script").textContent);
  const [choice, slider] = [part("select"), part("input")];
  const joined = (numbers) => numbers.map((number) => pieces[number]).join("");
  const draw = (place) => {
    const game = games[choice.selectedIndex];
    slider.max = game.steps.length - 1;
    slider.value = place; // The slider keeps it within the game.
    const [step, words, scores, picture] = game.steps[slider.value];
    slider.ariaValueText = part(".step").textContent = `Step ${step.toLocaleString("en")} of ${game.total}`;
    part(".words").innerHTML = joined(words);
    part(".scores").innerHTML = joined(scores);
    part(".picture").innerHTML = joined(picture);
    viewer.classList.toggle("ended", slider.value === slider.max);
  };
  const choose = (index, place) => {
    const game = games[(choice.selectedIndex = index)];
    part(".partial").textContent = game.note;
    part(".outcome").textContent = game.outcome;
    part("ol").innerHTML = game.steps.slice(1).map(([step, words]) => `<li value="${step}">${joined(words)}</li>`).join("");
    draw(place);
  };
  const press = (key) => {
    const place = { Home: 0, End: slider.max, ArrowLeft: slider.value - 1, ArrowRight: +slider.value + 1 }[key];
    if (place !== undefined) draw(place);
    return place !== undefined;
  };
  choice.onchange = () => choose(choice.selectedIndex, 0);
  slider.oninput = () => draw(slider.value);
  for (const button of viewer.querySelectorAll("button")) button.onclick = () => press(button.dataset.key);
  // The keys work when the viewer has the focus, and the arrows also when it is merely in sight.
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = viewer.getBoundingClientRect();
    const inSight = top < innerHeight && bottom > 0 && event.target === document.body && event.key.startsWith("Arrow");
    if ((inSight || viewer.contains(event.target)) && !event.altKey && press(event.key)) event.preventDefault();
  });
  // Paper gets the end of the first game. Afterwards the reader is back where they were.
  let reading = null;
  const printing = (hasBegun) => {
    if (hasBegun) {
      reading ??= [choice.selectedIndex, slider.value];
      choose(0, games[0].steps.length - 1);
    } else if (reading) {
      choose(...reading);
      reading = null;
    }
  };
  addEventListener("beforeprint", () => printing(true));
  addEventListener("afterprint", () => printing(false));
  matchMedia("print").addEventListener("change", (event) => printing(event.matches));
  viewer.classList.add("live");
  choose(0, 0);
  printing(matchMedia("print").matches);
}
