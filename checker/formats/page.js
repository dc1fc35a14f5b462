"use strict";

// The URL's fragment is the whole state: an element's id, or the filter as in "#q=send&rule=...".
const KEYS = ["q", "rule", "in", "language", "hide"];
const MOST_UNFOLDED = 200; // matches; laying out more would make typing slow

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const textOf = elements => elements.map(element => element.textContent).join(" ").toLowerCase();
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const once = compute => {
  let value;
  return () => value ??= compute();
};

// report/html_reach.c describes the lines.
const graph = once(() => (document.getElementById("reach")?.content.textContent ?? "").split("\n").map(line => {
  const [name, mangled = "", ...edges] = line.split("\t");
  return {
    name,
    keys: [name, mangled, name.replace(/^(struct|class|union|enum) |\(.*/g, "")].map(key => key.toLowerCase()),
    edges: edges.map(edge => ({to: parseInt(edge), label: edge.slice(edge.indexOf(" ") + 1)})),
  };
}));

// The symbols, types and members that a word names. One that it names exactly hides the others.
function startsFor(word) {
  const exact = [], partial = [];
  const consider = (keys, start) => {
    if (keys.some(key => key.includes(word)))
      (keys.includes(word) ? exact : partial).push(start());
  };
  graph().forEach((node, number) => {
    consider(node.keys, () => ({node: number, label: ""}));
    for (const {to, label} of node.edges) {
      const member = label.toLowerCase(), owner = word.includes(".") ? node.keys[2] : "";
      if (label[0] === ".")
        consider([member.slice(1), owner + member], () => ({node: to, label: node.name + label}));
    }
  });
  return {starts: exact.length ? exact : partial, isName: exact.length > 0};
}

// The last step of the shortest path to each node that they reach.
function walkFrom(starts) {
  const steps = new Map(starts.reverse().map(start => [start.node, start]));
  for (const from of steps.values())
    for (const {to, label} of graph()[from.node].edges)
      if (!steps.has(to))
        steps.set(to, {node: to, label: label.replace(/^\.(?!\.)/, ""), from});
  return steps;
}

// A word that is a whole name is not looked for within longer ones.
function termFor(word) {
  const {starts, isName} = startsFor(word);
  const whole = new RegExp(`(?<!\\w)${word.replace(/\W/g, "\\$&")}(?!\\w)`);
  return {steps: walkFrom(starts), isIn: text => text.includes(word) && (!isName || whole.test(text))};
}

function spellPath(step) {
  const parts = [];
  for (; step; step = step.from)
    parts.unshift(step.label, graph()[step.node].name);
  return parts.filter(Boolean).join(" -> ");
}

// A card is one finding, or a family whose title says nothing of any one member.
const cards = once(() => all(".finding").map(element => {
  const members = all("li", element), library = element.closest(".library");
  return {
    element,
    libraries: (library?.dataset.in ?? "").split(", "),
    text: textOf(all(members.length ? ".badge, .rule, p, dd" : "h3, p, dd", element)),
    findings: (members.length ? members : [element]).map(item => ({
      element: item,
      text: `${members.length ? item.textContent : ""} ${item.title} ${item.dataset.language ?? ""}`.toLowerCase(),
    })),
  };
}));

function setHidden(element, hidden) {
  if (element.hidden !== hidden)
    element.hidden = hidden;
}

function unfold(element) {
  for (let fold = element; (fold = fold.parentElement?.closest("details"));)
    fold.open = true;
}

function showPath(element, step) {
  const path = make("p", {className: "via", textContent: spellPath(step)});
  const facts = element.querySelector("dl");
  facts ? facts.before(path) : element.append(path);
}

function passes(card, finding, filter) {
  const {rule, label} = card.element.dataset;
  return !filter.hide.split(",").includes(label) && (!filter.rule || filter.rule === rule) &&
      (!filter.in || card.libraries.includes(filter.in) || /^all \d+ /.test(card.libraries[0])) &&
      (!filter.language || filter.language === finding.element.dataset.language);
}

// Returns how many findings are left.
function filterFindings(filter, words) {
  const terms = words.map(termFor), isActive = KEYS.some(key => key !== "hide" && filter[key]);
  all(".via").forEach(path => path.remove());
  let shown = 0;
  for (const card of cards()) {
    const before = shown;
    for (const finding of card.findings) {
      const cause = Number(finding.element.dataset.cause);
      let step;
      const matches = passes(card, finding, filter) &&
          terms.every(term => term.isIn(card.text) || term.isIn(finding.text) || (step = term.steps.get(cause)));
      setHidden(finding.element, !matches);
      if (matches && step)
        showPath(finding.element, step);
      if (matches && shown++ < MOST_UNFOLDED && isActive)
        unfold(finding.element);
    }
    setHidden(card.element, shown === before);
  }
  for (const [box, item] of [[".names", "li"], [".cause, .fold, .library", ".finding"]])
    all(box).forEach(element => setHidden(element, !element.querySelector(`${item}:not([hidden])`)));
  return shown;
}

// A layout stays if it has the words, or if a finding that is left links to it.
function filterLayouts(filter, words) {
  const isActive = KEYS.some(key => filter[key]);
  const linked = new Set(all(".finding:not([hidden]) .more").map(link => link.hash.slice(1)));
  let shown = 0;
  for (const figure of all("figure")) {
    const text = words.length ? textOf([figure]) : "";
    const hasWords = words.length > 0 && words.every(word => text.includes(word));
    setHidden(figure, isActive && !hasWords && !linked.has(figure.id));
    shown += !figure.hidden;
    for (const row of all("tbody tr", figure)) {
      const isMarked = hasWords && words.some(word => textOf([row]).includes(word));
      row.classList.toggle("marked", isMarked);
      if (isMarked && shown <= 5)
        unfold(row);
    }
  }
  return shown;
}

function filterPrograms(words) {
  for (const row of all("#programs tbody tr"))
    setHidden(row, !words.every(word => textOf([row]).includes(word)));
}

function describe(filter) {
  const parts = [filter.q && `"${filter.q}"`, filter.rule, filter.in, filter.language,
                 filter.hide && `not ${filter.hide.replaceAll(",", " or ")}`];
  return parts.filter(Boolean).join(", ");
}

function startFilter(form) {
  const search = form.querySelector("[type=search]"), status = form.querySelector("output");
  const total = Number(form.dataset.total), boxes = all("[type=checkbox]", form);
  let filter = {}, applied = "", isTyping = false;

  function apply(state) {
    filter = Object.fromEntries(KEYS.map(key => [key, state.get(key)?.trim() ?? ""]));
    if (search.value.trim() !== filter.q)
      search.value = filter.q;
    boxes.forEach(box => box.checked = !filter.hide.split(",").includes(box.value));
    const description = describe(filter);
    if (description === applied)
      return;
    applied = description;
    const words = filter.q.toLowerCase().replace(/(\w)\(\)(?=\s|$)/g, "$1").split(/\s+/).filter(Boolean);
    const shown = filterFindings(filter, words), layouts = filterLayouts(filter, words);
    filterPrograms(words);
    const none = shown || !filter.q ? "" : " No finding names it or is reached from it.";
    status.value = description &&
        `Showing ${shown} of ${total} findings${layouts ? ` and ${layouts} of ${all("figure").length} layouts` : ""}, ` +
        `filtered by ${description}.${none}`;
    document.body.classList.toggle("filtered", description !== "");
  }

  const fragmentOf = state => "#" + new URLSearchParams(Object.entries(state).filter(([, value]) => value));

  function follow() {
    isTyping = false;
    const fragment = location.hash.slice(1);
    const state = new URLSearchParams(fragment.includes("=") ? fragment : {at: fragment});
    apply(state);
    const target = document.getElementById(state.get("at"));
    all(".chosen").forEach(element => element.classList.remove("chosen"));
    if (target) {
      unfold(target);
      target.classList.add("chosen");
      target.scrollIntoView();
    } else if (applied) {
      form.scrollIntoView({block: "nearest"});
    }
  }

  // A run of keystrokes is one step in the history.
  form.addEventListener("input", event => {
    const hide = boxes.filter(box => !box.checked).map(box => box.value).join();
    const fragment = fragmentOf({...filter, q: search.value.trim(), hide});
    apply(new URLSearchParams(fragment.slice(1)));
    history[isTyping && event.target === search ? "replaceState" : "pushState"](null, "", fragment);
    isTyping = event.target === search;
  });
  form.addEventListener("submit", event => event.preventDefault());
  // A link within the page keeps the filter, unless that hides its target.
  document.addEventListener("click", event => {
    const at = event.target.closest("nav a, a.more")?.hash.slice(1);
    if (applied && at && !document.getElementById(at).closest("[hidden]")) {
      event.preventDefault();
      location.hash = fragmentOf({...filter, at});
    }
  });
  document.addEventListener("keydown", event => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
  addEventListener("hashchange", follow);
  form.hidden = false;
  follow();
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
  const closed = all("details:not([open], .waiver)");
  closed.forEach(details => details.open = true);
  addEventListener("afterprint", () => closed.forEach(details => details.open = false), {once: true});
}

all("#filter").forEach(startFilter);
all("figure").forEach(linkMembers);
addEventListener("beforeprint", openForPrinting);
