// node scenarios.js SCENARIO PAGE. html.bats makes the page that each scenario expects.
"use strict";

const assert = require("assert/strict");
const fs = require("fs");
const {withPage} = require("./browser");

const [scenario, file] = process.argv.slice(2);
const VIEWS = [[1280, "light"], [1280, "dark"], [360, "light"]];

// These run in the page.

function visibleTexts(selector) {
  return [...document.querySelectorAll(selector)].filter(element => element.checkVisibility())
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

// These drive it.

async function press(page, key) {
  for (const type of ["keyDown", "keyUp"])
    await page.call("Input.dispatchKeyEvent", {type, key, text: key === "Enter" ? "\r" : key, windowsVirtualKeyCode: key === "Enter" ? 13 : 0});
}

async function search(page, text) {
  await page.run(() => document.activeElement.blur());
  await press(page, "/");
  await page.run(() => document.activeElement.select());
  await page.call("Input.insertText", {text});
}

// Does what changes the URL's fragment, and waits until the page has followed it.
async function navigate(page, action) {
  await page.run(() => {
    window.followed = new Promise(resolve => addEventListener("hashchange", () => resolve(), {once: true}));
  });
  await action();
  await page.run(() => window.followed);
}

async function followLink(page, selector) {
  await page.run(found => document.querySelector(found).focus(), selector);
  await navigate(page, () => press(page, "Enter"));
}

const subjects = page => page.run(visibleTexts, "h3 code");
const status = async page => (await page.run(visibleTexts, "output")).join();

const scenarios = {
  async reach(page) {
    const paths = async text => {
      await search(page, text);
      return page.run(visibleTexts, ".via");
    };
    assert.deepEqual(await paths("net_send"),
                     ["net_send -> parameter 2 -> packet_t -> struct packet -> head -> struct header"]);
    assert.deepEqual(await subjects(page), ["struct header.stamp"]);
    assert.deepEqual(await page.run(visibleTexts, "figcaption code"), ["struct header"]);
    assert.deepEqual(await paths("tap_header"), ["tap_header -> parameter 1 -> struct header"]);
    assert.deepEqual(await paths("packet_t"), ["packet_t -> struct packet -> head -> struct header"]);
    assert.deepEqual(await paths("packet.head"), ["struct packet.head -> struct header"]);
    assert.deepEqual(await paths("length"), ["struct header.length"]);
    assert.deepEqual(await paths("net_close"), []);
    assert.match(await status(page), /^Showing 0 of \d+ findings.*No finding names it or is reached from it/);
    await search(page, "farewell");
    assert.deepEqual(await subjects(page), ["libgone.so.1"]);
    await search(page, "legacy_");
    assert.match(await status(page), /^Showing 2 of/);
    assert.deepEqual(await page.run(visibleTexts, ".names code"), ["legacy_close", "legacy_open"]);
  },

  async index(page) {
    const rows = (await page.run(visibleTexts, ".index dt")).join("\n");
    assert.match((await page.run(visibleTexts, "header"))[0], /old -> new/);
    assert.match(rows, /^libnet.so.1 7 breaksold\/libnet.so.1 -> new\/libnet.so.1; .*-endian; symbols by type: 9 C$/m);
    assert.match(rows, /^Fortran no break1 symbol checked by type$/m);
    await followLink(page, '.chip[href="#rule=library-removed"]');
    assert.deepEqual(await subjects(page), ["libgone.so.1"]);
    await followLink(page, "#filter a");
    await followLink(page, '.chip[href$="language=Fortran"]');
    assert.deepEqual(await subjects(page), ["second_"]);
    await followLink(page, "#filter a");
    await followLink(page, '.chip[href="#rule=symbol-removed&in=libnet.so.1"]');
    assert.match(await status(page), /^Showing 5 of/);
  },

  async history(page) {
    const state = async () => [await page.run(() => document.querySelector("[type=search]").value), await subjects(page)];
    const whole = await state();
    await search(page, "net_pee");
    await page.call("Input.insertText", {text: "k"});
    const filtered = ["net_peek", ["struct header.stamp"]];
    assert.equal(await page.run(() => location.hash), "#q=net_peek");
    await navigate(page, () => page.run(() => history.back()));
    assert.deepEqual(await state(), whole);
    await navigate(page, () => page.run(() => history.forward()));
    assert.deepEqual(await state(), filtered);
    await page.reload();
    assert.deepEqual(await state(), filtered);

    await followLink(page, ".finding:not([hidden]) .link");
    await page.reload();
    assert.deepEqual(await page.run(visibleTexts, ".chosen h3 code"), ["struct header.stamp"]);
    await navigate(page, () => page.run(() => location.hash = document.querySelector(".names a").hash));
    assert.deepEqual(await page.run(visibleTexts, ".chosen code"), ["legacy_close"]);
    await navigate(page, () => page.run(() => history.go(-2)));
    assert.deepEqual(await state(), filtered);
  },

  async members(page) {
    await search(page, "flags");
    assert.deepEqual(await page.run(visibleTexts, ".marked td"),
                     ["4", "4", "int flags", "16", "4", "int flags", "shifted +12"]);
    await page.show(360, "light");
    const right = await page.run(() => Math.max(...[...document.querySelectorAll(".members td")]
        .map(cell => cell.getBoundingClientRect().right)));
    assert(right > 0 && right <= 360, `a cell ends at ${right}`);
  },

  async printFiltered(page) {
    await search(page, "legacy");
    await scenarios.print(page);
  },

  async many(page) {
    assert.equal(await page.run(() => document.getElementById("filter").dataset.total), "20000");
    assert((await subjects(page)).length <= 200);
    await search(page, "f9999");
    assert.deepEqual(await subjects(page), ["struct s9999.a"]);
    await search(page, "break");
    assert((await subjects(page)).length <= 400);
  },

  async filters(page) {
    const badges = async () => [...new Set(await page.run(visibleTexts, ".badge"))];
    assert.deepEqual(await badges(), ["break", "caution", "compatible"]);
    await search(page, "REMOVED hexagon");
    assert.deepEqual(await page.run(visibleTexts, ".rule"), ["symbol-removed"]);
    assert.deepEqual(await page.run(visibleTexts, ".names code"), ["shape_hexagon_init"]);
    assert.match((await page.run(visibleTexts, "output"))[0], /^Showing 1 of \d+ findings/);
    await search(page, "nowhere");
    assert.deepEqual(await badges(), []);
    await search(page, " ");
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
