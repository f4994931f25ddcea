"use strict";

const collator = new Intl.Collator("en", { numeric: true });

// Rows without a number stay last, whichever way a column is sorted.
function sortBy(head) {
  const body = head.closest("table").tBodies[0];
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  body.append(...Array.from(body.rows).sort((first, second) => {
    const a = first.cells[head.cellIndex], b = second.cells[head.cellIndex];
    if (a.dataset.key === undefined) return sign * collator.compare(a.textContent, b.textContent);
    if (!a.dataset.key || !b.dataset.key) return !a.dataset.key - !b.dataset.key;
    return sign * (a.dataset.key - b.dataset.key);
  }));
}

function unfold(hash) {
  let fold = document.getElementById(hash.slice(1));
  for (; fold instanceof HTMLDetailsElement; fold = fold.parentNode.closest("details")) fold.open = true;
}

document.addEventListener("click", (event) => {
  const head = event.target.closest("th"), link = event.target.closest("a");
  if (head) sortBy(head);
  if (link) unfold(link.hash);
});
unfold(location.hash);
