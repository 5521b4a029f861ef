// A heading of a table.sortable sorts its rows: by a cell's data-value, or else by its text.
const byText = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
for (const heading of document.querySelectorAll("table.sortable > thead th:not(:empty)")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const cell = (row) => row.cells[heading.cellIndex];
    const numeric = [...body.rows].every((row) => "value" in cell(row).dataset);
    const before = heading.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    const order = numeric
      ? (a, b) => a.dataset.value - b.dataset.value
      : (a, b) => byText(a.textContent.trim(), b.textContent.trim());
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    body.append(...[...body.rows].sort((a, b) => (descending ? -1 : 1) * order(cell(a), cell(b))));
  });
}
// On a phone, the advised ε may be off to the right.
for (const advised of document.querySelectorAll(".forecasts th.ok")) {
  const frame = advised.closest(".scroll");
  frame.scrollLeft = advised.offsetLeft + advised.offsetWidth - frame.clientWidth;
}
// Paper cannot be clicked.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details:not(.screen)")) details.open = true;
});
