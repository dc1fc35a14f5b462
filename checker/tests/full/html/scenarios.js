// node scenarios.js SCENARIO PAGE. html.bats makes the page that each scenario expects.
"use strict";

const assert = require("assert/strict");
const fs = require("fs");
const {withPage} = require("./browser");

const [scenario, file] = process.argv.slice(2);
const VIEWS = [[1280, "light"], [1280, "dark"], [360, "light"]];

// These run in the page.

function visibleTexts(selector) {
  return [...document.querySelectorAll(selector)].filter(element => element.offsetHeight)
      .map(element => element.textContent.trim());
}

function placeInBytes(selector, scale) {
  const element = document.querySelector(selector);
  const box = element.getBoundingClientRect(), bar = element.parentNode.getBoundingClientRect();
  return [box.left - bar.left, box.width].map(pixels => Math.round(pixels / bar.width * scale));
}

// The WCAG contrast ratio of the least legible text.
function worstContrast() {
  const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(value => value / 255)
      .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
      .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0);
  const background = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? background(element.parentElement) : colour;
  };
  const hasText = element => element.dataset.name ||
      [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return [...document.querySelectorAll("main *")].filter(hasText).map(element => {
    const pair = [getComputedStyle(element).color, background(element)].map(luminance);
    return {ratio: (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05), html: element.outerHTML};
  }).sort((a, b) => a.ratio - b.ratio)[0];
}

const scenarios = {
  async filters(page) {
    const search = async text => {
      await page.run(() => document.querySelector("[type=search]").select());
      await page.run(() => document.querySelector("[type=search]").focus());
      await page.call("Input.insertText", {text});
    };
    const badges = async () => [...new Set(await page.run(visibleTexts, ".badge"))];
    assert.deepEqual(await badges(), ["break", "caution", "compatible"]);
    await search("REMOVED hexagon");
    assert.deepEqual(await page.run(visibleTexts, ".rule"), ["symbol-removed"]);
    assert.deepEqual(await page.run(visibleTexts, ".names code"), ["shape_hexagon_init"]);
    assert.match((await page.run(visibleTexts, "output"))[0], /^Showing 1 of \d+ findings/);
    await search("nowhere");
    assert.deepEqual(await badges(), []);
    await search(" ");
    await page.run(() => document.querySelector("label.break").click());
    assert.deepEqual(await badges(), ["caution", "compatible"]);
  },

  async toScale(page) {
    for (const [width, scheme] of VIEWS) {
      await page.show(width, scheme);
      assert.deepEqual(await page.run(placeInBytes, ".old [data-name=size]", 72), [12, 4]);
      assert.deepEqual(await page.run(placeInBytes, ".old .free", 72), [16, 48]);
      assert.deepEqual(await page.run(placeInBytes, ".new .added", 72), [16, 56]);
      assert.deepEqual(await page.run(placeInBytes, ".new .overflow", 72), [64, 8]);
    }
    assert.deepEqual(await page.run(visibleTexts, ".matrix b"), ["48", "-8"]);
  },

  async legible(page) {
    await page.run(() => document.querySelectorAll("details").forEach(details => details.open = true));
    const backgrounds = new Set();
    for (const [width, scheme] of VIEWS) {
      await page.show(width, scheme);
      const worst = await page.run(worstContrast);
      assert(worst.ratio >= 4.5, `${scheme}: ${JSON.stringify(worst)}`);
      assert(await page.run(() => document.documentElement.scrollWidth) <= width, `wider than ${width}`);
      backgrounds.add(await page.run(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.equal(backgrounds.size, 2);
  },

  async print(page) {
    const {data} = await page.call("Page.printToPDF");
    fs.writeFileSync(`${file}.pdf`, data, "base64");
  },

  async hostileNames(page) {
    assert.deepEqual(await page.run(() => [document.images.length, document.scripts.length]), [0, 1]);
    for (const selector of ["h3", "figcaption"])
      assert((await page.run(visibleTexts, selector)).some(text => text.includes("<img src=x onerror=")));
    await page.show(360, "light");
    assert(await page.run(() => document.documentElement.scrollWidth) <= 360);
  },

  // For looking at a change to the page: writes PAGE.WIDTH-SCHEME.png.
  async screenshots(page) {
    for (const [width, scheme] of VIEWS) {
      await page.show(width, scheme);
      const height = Math.min(await page.run(() => document.body.scrollHeight), 3000);
      const clip = {x: 0, y: 0, width, height, scale: 1};
      const {data} = await page.call("Page.captureScreenshot", {clip, captureBeyondViewport: true});
      fs.writeFileSync(`${file}.${width}-${scheme}.png`, data, "base64");
    }
  },
};

withPage(file, scenarios[scenario]);
