// A table sorts by what its cells show: by their first number if all have one, and else as words. Blanks go last.
const shown = (cell) => [...cell.childNodes].filter((part) => part.nodeName !== "svg").map((part) => part.textContent).join("").trim();
const numberIn = (text) => {
  const [, edge, digits] = text.match(/^(under |over )?([+-]?\d[\d,]*(?:\.\d+)?)(?![\p{L}\d])/u) ?? [];
  return digits && +digits.replaceAll(",", "") + ({ "under ": -0.5, "over ": 0.5 }[edge] ?? 0);
};
for (const table of document.querySelectorAll("table")) {
  const headings = [...table.tHead.rows[0].cells];
  if (table.tBodies[0].rows.length < 2) continue;
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const rows = [...table.tBodies[0].rows].map((row) => ({ row, text: shown(row.cells[column]) }));
      const filled = rows.filter(({ text }) => !["", "n/a", "unknown"].includes(text));
      const areNumbers = filled.every(({ text }) => numberIn(text) !== undefined);
      const order = (a, b) => (areNumbers ? numberIn(a) - numberIn(b) : a.localeCompare(b, "en", { numeric: true }));
      filled.sort((one, other) => sign * order(one.text, other.text));
      table.tBodies[0].prepend(...filled.map(({ row }) => row));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
    };
  });
}

for (const form of document.querySelectorAll(".what-if")) {
  const { commands, flags } = JSON.parse(form.querySelector("script").textContent);
  const { players, skill, rules } = form.elements;
  const cases = new Map([...form.querySelectorAll(".case")].map((one) => [one.dataset.key, one]));
  const keyOf = (count, level, rule) => JSON.stringify([+count, +level, flags[count][rule]]);
  for (const option of form.querySelectorAll("option")) option.dataset.words = option.text;
  form.onchange = () => {
    const key = keyOf(players.value, skill.value, rules.value);
    for (const [own, one] of cases) one.hidden = own !== key;
    form.querySelector(".unplayed").hidden = cases.has(key);
    form.querySelector(".unplayed pre").textContent = commands[players.value][skill.value][rules.value];
    const [count, level, rule] = [players, skill, rules].map((menu) => menu.selectedOptions[0].dataset.words);
    form.querySelector(".chosen").textContent = `Players: ${count}. Skill: ${level}. Rules: ${rule}.`;
    for (const option of rules.options)
      option.text = option.dataset.words + (cases.has(keyOf(players.value, skill.value, option.value)) ? "" : " (not played)");
  };
  form.onchange();
  form.hidden = false;
}

// Paper cannot be unfolded. The steps of a game would fill pages, and stay folded.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open], .viewer details)")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));
