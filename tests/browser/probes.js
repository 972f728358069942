// What a reader would find wrong with the page as it is now laid out. Each probe gives a list of faults.
const shown = (selector, root = document) => [...root.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const words = (node) => node.textContent.trim().slice(0, 40);
const SMALLEST_TYPE = 9;

function textBoxes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = document.createRange(), boxes = [];
  while (walker.nextNode()) {
    range.selectNodeContents(walker.currentNode);
    const box = range.getBoundingClientRect();
    if (box.width && words(walker.currentNode)) boxes.push({ node: walker.currentNode, box, lines: range.getClientRects().length });
  }
  return boxes;
}

function cutOff() {
  const width = document.documentElement.clientWidth;
  const scrolls = [document.documentElement, ...shown(".scroll")].filter((each) => each.scrollWidth > each.clientWidth + 1);
  const outside = textBoxes(document.body).filter(({ box }) => box.left < 0 || box.right > width);
  return [...scrolls, ...outside.map(({ node }) => node)].map(words);
}

function unreadable() {
  const faults = [];
  // A chart's type is 7.5 points, on a sheet whose width its address gives.
  for (const chart of shown("figure img")) {
    if ((7.5 * chart.width) / chart.src.match(/width='([\d.]+)pt/)[1] < SMALLEST_TYPE) faults.push(`small: ${chart.alt}`);
  }
  for (const chart of shown("figure svg")) {
    const scale = chart.getScreenCTM().a, labels = shown("text", chart);
    const small = labels.filter((label) => parseFloat(getComputedStyle(label).fontSize) * scale < SMALLEST_TYPE);
    faults.push(...small.map((label) => `small: ${words(label)}`));
    // The upright box of a slanted label says nothing about what it touches.
    const level = labels.filter((label) => Math.abs(label.getScreenCTM().b * label.getScreenCTM().a) < 0.01);
    const boxes = level.map((label) => label.getBoundingClientRect());
    boxes.forEach((a, i) => boxes.slice(0, i).forEach((b, j) => {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left), down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 3) faults.push(`touching: ${words(level[i])} and ${words(level[j])}`);
    }));
  }
  for (const table of shown("table")) {
    const broken = textBoxes(table).filter(({ node, lines }) => lines > 1 && /^[−+]?[\d.,–]+%?†?$|^[a-z]{1,12}$/.test(words(node)));
    faults.push(...broken.map(({ node }) => `broken: ${words(node)}`));
    if (table.tHead && getComputedStyle(table.tHead).display === "none") {
      const unnamed = shown("td:not(.beside)", table).filter((cell) => !/[\p{L}\p{N}]/u.test(getComputedStyle(cell, "::before").content.replace("none", "")));
      faults.push(...unnamed.map((cell) => `unnamed: ${words(cell)}`));
    }
  }
  return faults;
}

function unfold() {
  shown("details:not([open]) summary").forEach((each) => each.click());
  return [...document.querySelectorAll("tbody tr")].filter((row) => !row.checkVisibility()).map(words);
}

// Whether a tap on the start of it would reach it.
function isInView(element) {
  const box = element?.getClientRects()[0];
  return !!box && element.contains(document.elementFromPoint(box.left + 4, box.top + 4));
}

function astray() {
  const addresses = new Set([...document.querySelectorAll("a[href^='#']")].map((link) => link.hash));
  return [...addresses].filter((hash) => {
    // This is how a browser follows a link, without the cost of its history.
    const target = document.getElementById(hash.slice(1));
    target?.scrollIntoView();
    return !isInView(target);
  });
}

function noWayBack() {
  return shown("nav ~ section").filter((section) => {
    section.scrollIntoView({ block: "end" });
    const leadsTo = (id) => shown(`a[href="#${id}"]`).some(isInView);
    return !leadsTo("summary") || !(leadsTo("contents") || isInView(document.getElementById("contents")));
  }).map((section) => section.id);
}

// The first digit after this name, if it has been drawn to the name's left.
function digitsBefore(name) {
  return textBoxes(document.body).filter(({ node }) => {
    const start = node.data.indexOf(name), digit = start + node.data.slice(start).search(/\d/);
    if (start < 0 || digit < start) return false;
    const [first, second] = [start, digit].map((at) => {
      const range = document.createRange();
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      return range.getBoundingClientRect();
    });
    return Math.abs(first.top - second.top) < 5 && second.left < first.left;
  }).map(({ node }) => words(node));
}

// A chart repeats its names beside each panel, but never twice in a row.
function namesAlike() {
  return shown("figure svg").flatMap((chart) => {
    const names = shown("g:has(> text), svg > text", chart).map((each) => each.textContent).filter((text) => text.includes("…"));
    return names.filter((name, at) => name === names[at - 1]);
  });
}

// In print, the links to evidence that do not name the section that holds it.
function pointless() {
  return shown("a.evidence").filter((link) => {
    const number = document.getElementById(link.hash.slice(1))?.closest("section").querySelector(".number").textContent;
    return !getComputedStyle(link, "::after").content.endsWith(`section ${number}"`);
  }).map((link) => link.hash);
}

// Axe is slow, so it is shown one table row of each make, and each chart as the one picture that it is.
async function inaccessible() {
  const makes = new Set(), spare = [];
  for (const row of document.querySelectorAll("tbody tr")) {
    const make = [row.closest("div"), row.closest(".table"), row, ...row.querySelectorAll("*")].map((each) => each?.className).join();
    if (makes.has(make) && row.previousElementSibling) spare.push(row);
    makes.add(make);
  }
  const putBack = [...spare, ...document.querySelectorAll("svg > *")].map((each) => {
    const place = document.createComment("");
    each.replaceWith(place);
    return () => place.replaceWith(each);
  });
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  putBack.forEach((undo) => undo());
  return violations.map((found) => `${found.id}: ${found.nodes[0].html.slice(0, 80)}`);
}

window.probes = { cutOff, unreadable, unfold, astray, noWayBack, digitsBefore, namesAlike, pointless, inaccessible };
