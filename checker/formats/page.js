"use strict";

function all(selector, root = document) {
  return [...root.querySelectorAll(selector)];
}

function addSwitch(form, label, count) {
  const box = Object.assign(document.createElement("input"), {type: "checkbox", checked: true});
  const chip = Object.assign(document.createElement("label"), {className: label});
  chip.append(box, ` ${label} ${count}`);
  form.querySelector("output").before(chip);
  return box;
}

// A word that matches only some names of a family narrows the family to them.
function narrow(finding, words) {
  const rest = words.filter(word => !finding.text.includes(word));
  let matches = 0;
  for (const name of finding.names) {
    name.element.hidden = !rest.every(word => name.text.includes(word));
    matches += !name.element.hidden;
  }
  if (!rest.length)
    return finding.count;
  if (matches)
    finding.element.querySelector(".names").open = true;
  return Math.min(matches, finding.count);
}

function startFilter(form) {
  const textOf = elements => elements.map(element => element.textContent).join(" ").toLowerCase();
  const findings = all(".finding").map(element => ({
    element,
    label: element.dataset.label,
    count: Number(element.dataset.count),
    text: textOf(all("h3, p, dd", element)),
    names: all("li", element).map(item => ({element: item, text: textOf([item])})),
  }));
  const counts = new Map();
  for (const {label, count} of findings)
    counts.set(label, (counts.get(label) ?? 0) + count);
  const total = findings.reduce((sum, finding) => sum + finding.count, 0);
  const switches = new Map([...counts].map(([label, count]) => [label, addSwitch(form, label, count)]));

  form.addEventListener("input", () => {
    const words = form.querySelector("[type=search]").value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const finding of findings) {
      const matches = switches.get(finding.label).checked ? narrow(finding, words) : 0;
      finding.element.hidden = !matches;
      shown += matches;
    }
    form.querySelector("output").value = shown < total ? `Showing ${shown} of ${total} findings.` : "";
  });
  form.addEventListener("submit", event => event.preventDefault());
  form.hidden = false;
}

// Pointing at a member outlines it in both bars.
function linkMembers(figure) {
  const members = all(".member", figure);
  const outline = name => members.forEach(
      member => member.classList.toggle("linked", member.dataset.name === name));
  figure.addEventListener("pointerover", event => outline(event.target.dataset.name));
  figure.addEventListener("pointerleave", () => outline(null));
}

// Paper cannot be clicked.
function openForPrinting() {
  const closed = all("details:not([open])");
  closed.forEach(details => details.open = true);
  addEventListener("afterprint", () => closed.forEach(details => details.open = false), {once: true});
}

all("#filter").forEach(startFilter);
all("figure").forEach(linkMembers);
addEventListener("beforeprint", openForPrinting);
