// A heading of a table.sortable sorts its rows: by a cell's data-value, or else by its text.
const byText = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
for (const heading of document.querySelectorAll("table.sortable > thead th:not(:empty)")) {
  // Not a <button>, which is left out where a printed table repeats its headings.
  const button = Object.assign(document.createElement("span"), { role: "button", tabIndex: 0 });
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    button.click();
  });
  button.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const cell = (row) => row.cells[heading.cellIndex];
    const numeric = [...body.rows].every((row) => "value" in cell(row).dataset);
    const before = heading.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric && heading.cellIndex > 0;
    const order = numeric
      ? (a, b) => a.dataset.value - b.dataset.value
      : (a, b) => byText(a.textContent.trim(), b.textContent.trim());
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    body.append(...[...body.rows].sort((a, b) => (descending ? -1 : 1) * order(cell(a), cell(b))));
  });
}
// A frame that cuts its table says so, and the keyboard can scroll it.
for (const frame of document.querySelectorAll(".scroll")) {
  const watcher = new ResizeObserver(() => requestAnimationFrame(() => {
    const isCut = frame.scrollWidth > frame.clientWidth + 1;
    frame.classList.toggle("cut", isCut);
    if (isCut) frame.tabIndex = 0;
  }));
  watcher.observe(frame);
  // The first column stays in place, and would cover a heading that takes the focus.
  frame.addEventListener("focusin", ({ target }) => {
    const cell = target.closest("th, td");
    if (!cell?.cellIndex || !target.matches(":focus-visible")) return;
    frame.style.scrollPaddingLeft = `${cell.parentNode.cells[0].offsetWidth}px`;
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
// On a phone, the advised ε may be off to the right.
for (const advised of document.querySelectorAll(".forecasts th.ok")) {
  const frame = advised.closest(".scroll");
  frame.scrollLeft = advised.offsetLeft + advised.offsetWidth - frame.clientWidth;
}
// Paper cannot be clicked. base.css does the same without a script, in newer browsers.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = document.querySelectorAll("details:not([open])");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
