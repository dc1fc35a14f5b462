// Drives headless Chromium through its DevTools protocol, over a pipe.
"use strict";

const {spawn} = require("child_process");
const {once} = require("events");
const fs = require("fs");
const os = require("os");
const path = require("path");
const {pathToFileURL} = require("url");

function startChromium(profile) {
  const flags = [
    "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe", `--user-data-dir=${profile}`,
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ];
  return spawn(process.env.CHROMIUM ?? "chromium", flags,
               {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
}

function connect(chromium, onEvent) {
  const waiting = [];
  let unread = "";
  chromium.stdio[4].setEncoding("utf8").on("data", chunk => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const message of messages.map(text => JSON.parse(text)))
      (message.id === undefined ? onEvent : waiting[message.id])(message);
  });
  return (method, params = {}, sessionId = undefined) => new Promise((resolve, reject) => {
    const id = waiting.push(({error, result}) => error ? reject(Error(error.message)) : resolve(result)) - 1;
    chromium.stdio[3].write(JSON.stringify({id, method, params, sessionId}) + "\0");
  });
}

const TROUBLE = ["Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"];

// Calls `use` with the loaded page. A script error, a dialog or a second request is a failure.
async function withPage(file, use) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), "abigate-chromium-"));
  const chromium = startChromium(profile);
  const url = pathToFileURL(file).href;
  process.exitCode = 1; // stands if the browser dies while it owes an answer
  let onLoad, onTrouble;
  const loaded = new Promise(resolve => onLoad = resolve);
  const trouble = new Promise((_, reject) => onTrouble = reject);
  const send = connect(chromium, ({method, params}) => {
    if (method === "Page.loadEventFired")
      onLoad();
    if (TROUBLE.includes(method) || (method === "Network.requestWillBeSent" && params.request.url.split("#")[0] !== url))
      onTrouble(Error(`${method}: ${JSON.stringify(params)}`));
  });
  async function visit() {
    const {targetId} = await send("Target.createTarget", {url: "about:blank"});
    const {sessionId} = await send("Target.attachToTarget", {targetId, flatten: true});
    const call = (method, params) => send(method, params, sessionId);
    for (const domain of ["Page", "Runtime", "Log", "Network"])
      await call(`${domain}.enable`);
    await call("Page.navigate", {url});
    await loaded;
    await use({
      call,
      async run(action, ...values) {
        const expression = `(${action})(...${JSON.stringify(values)})`;
        const {result, exceptionDetails} = await call("Runtime.evaluate", {expression, returnByValue: true, awaitPromise: true});
        if (exceptionDetails)
          throw Error(result.description);
        return result.value;
      },
      async reload() {
        const reloaded = new Promise(resolve => onLoad = resolve);
        await call("Page.reload");
        await reloaded;
      },
      async show(width, scheme) {
        await call("Emulation.setDeviceMetricsOverride", {width, height: 800, deviceScaleFactor: 1, mobile: false});
        await call("Emulation.setEmulatedMedia", {features: [{name: "prefers-color-scheme", value: scheme}]});
      },
    });
  }
  try {
    await Promise.race([visit(), trouble]);
    process.exitCode = 0;
  } finally {
    send("Browser.close");
    await once(chromium, "exit");
    fs.rmSync(profile, {recursive: true, force: true, maxRetries: 5});
  }
}

module.exports = {withPage};
