// node drive.js CHROMIUM: starts headless Chromium with one tab, and passes DevTools commands to
// it. Each line of input is {method, params}, and gets a line of output: its result, with the
// console's complaints and the URLs requested so far. tests/lib/Browser.pm is the other end.
'use strict';

const {spawn} = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const readline = require('readline');
const {pathToFileURL} = require('url');

const chromium = process.argv[2];
const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'tally-browser-'));
const browser = spawn(chromium, [
  '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
  '--disable-background-networking', '--disable-component-update', '--disable-dev-shm-usage',
  '--host-resolver-rules=MAP * ~NOTFOUND', '--remote-debugging-pipe', `--user-data-dir=${profile}`,
  ...process.getuid() === 0 ? ['--no-sandbox'] : [], 'about:blank',
], {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
browser.on('exit', () => {
  fs.rmSync(profile, {recursive: true, force: true, maxRetries: 20});
  process.exit();
});

const waiting = new Map(); // by a command's ID or an event's name
const problems = [];
const requests = [];
let lastId = 0;

function next(key) {
  return new Promise(resolve => waiting.set(key, resolve));
}

function send(method, params, sessionId) {
  browser.stdio[3].write(`${JSON.stringify({id: ++lastId, method, params, sessionId})}\0`);
  return next(lastId);
}

function receive({id, method, params, result, error}) {
  if (method === 'Network.requestWillBeSent') requests.push(params.request.url);
  if (error || /^(Runtime\.(exceptionThrown|consoleAPICalled)|Log\.entryAdded)$/.test(method)) {
    problems.push(JSON.stringify(error || params));
  }
  if (waiting.has(id || method)) waiting.get(id || method)(result);
}

let unread = '';
browser.stdio[4].setEncoding('utf8').on('data', text => {
  const messages = (unread + text).split('\0');
  unread = messages.pop();
  for (const message of messages) receive(JSON.parse(message));
});

async function main() {
  const {targetId} = await send('Target.createTarget', {url: 'about:blank'});
  const {sessionId} = await send('Target.attachToTarget', {targetId, flatten: true});
  for (const domain of ['Page', 'Runtime', 'Log', 'Network']) {
    await send(`${domain}.enable`, {}, sessionId);
  }
  for await (const line of readline.createInterface({input: process.stdin})) {
    const {method, params} = JSON.parse(line);
    const loaded = method === 'Page.navigate' && next('Page.loadEventFired');
    if (loaded) params.url = pathToFileURL(params.url).href;
    const result = await send(method, params, sessionId);
    await loaded;
    console.log(JSON.stringify({result, problems, requests}));
  }
  send('Browser.close');
}

main();
