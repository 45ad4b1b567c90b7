// Uses a page in Chromium, and prints what it found as JSON.
// usage: node probe.js QUESTION FILE...

const { Browser } = require("./browser.js");

const PHONE = { width: 390, height: 844, mobile: true };
const LAPTOP = { width: 1280, height: 720, mobile: false };

/** Lists the pictures, the rows of the tables and all other text, as a screen reader gets them. */
async function accessibility(browser, file) {
  await browser.open(file, LAPTOP);
  const { nodes } = await browser.send("Accessibility.getFullAXTree");
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const found = { images: [], tables: [], rows: [], texts: [] };
  const visit = (node) => {
    const children = node.childIds.map((id) => byId.get(id)).filter(Boolean);
    const role = node.ignored ? "ignored" : node.role.value;
    if (role === "image") found.images.push(node.name.value);
    if (role === "table") found.tables.push(node.name.value);
    if (role === "StaticText") found.texts.push(node.name.value);
    if (role === "row") {
      found.rows.push(children.map((cell) => `${cell.role.value} ${cell.name.value.trim()}`).join(", "));
    } else {
      children.forEach(visit);
    }
  };
  visit(nodes[0]);
  return found;
}

async function phone(browser, file) {
  await browser.open(file, PHONE);
  return browser.run(() => {
    const sizes = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const element = texts.currentNode.parentElement;
      // A drawing's text would be scaled with it.
      const scale = element.getScreenCTM?.().a ?? 1;
      sizes.push(scale * Number.parseFloat(getComputedStyle(element).fontSize));
    }
    return {
      smallestText: sizes.reduce((one, other) => Math.min(one, other)),
      width: document.documentElement.scrollWidth,
      summaryEnds: document.querySelector("main > *").getBoundingClientRect().bottom,
      fetched: performance.getEntriesByType("resource").length,
    };
  });
}

/** Gives the luminance of the paper, the grid and each band, in the light and in the dark. */
async function shades(browser, file) {
  await browser.open(file, LAPTOP);
  const found = {};
  for (const value of ["light", "dark"]) {
    await browser.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
    found[value] = await browser.run(() => {
      const luminance = (colour) => {
        const [red, green, blue] = colour.match(/\d+/g).map(Number);
        if (red !== green || green !== blue) throw new Error(`${colour} is no grey`);
        return red <= 10 ? red / 255 / 12.92 : ((red / 255 + 0.055) / 1.055) ** 2.4;
      };
      const chart = document.querySelector(".days-chart .chart");
      return {
        paper: luminance(getComputedStyle(chart).backgroundColor),
        grid: luminance(getComputedStyle(chart.querySelector(".hour")).borderLeftColor),
        bands: [...chart.querySelectorAll("path")].map((path) => luminance(getComputedStyle(path).stroke)),
      };
    });
  }
  return found;
}

/** Prints on A4 and on US Letter, and gives the page that each part of each chart falls on. */
async function print(browser, file) {
  await browser.open(file, LAPTOP);
  // A PDF says which page the target of a link is on, so each part is made one.
  const charts = await browser.run(() =>
    [...document.querySelectorAll("figure")].map((figure, chart) => {
      const parts = figure.querySelectorAll("h2, .key, .chart, .months, .rows > :last-child");
      return [...parts].map((part, index) => {
        part.id = `part-${chart}-${index}`;
        document.querySelector("footer").insertAdjacentHTML("beforeend", `<a href="#${part.id}">.</a>`);
        return part.id;
      });
    }),
  );
  const found = [];
  for (const [paperWidth, paperHeight] of [[8.27, 11.69], [8.5, 11]]) {
    const { data } = await browser.send("Page.printToPDF", { paperWidth, paperHeight });
    const pdf = Buffer.from(data, "base64").toString("latin1");
    const pageOf = (id) => Number(pdf.match(new RegExp(`/${id} \\[(\\d+) 0 R`))[1]);
    found.push(charts.map((parts) => parts.map(pageOf)));
  }
  return found;
}

/** Scrolls to the middle of a day's row in the chart, and gives that point on the screen. */
function pointOn(date) {
  const row = document.querySelector(`.rows [href="#day-${date}"]`);
  row.scrollIntoView({ block: "center" });
  const { x, y, width, height } = row.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Gives the text of what a link has led to, once that is in sight. */
function targetInSight(selector) {
  const target = document.querySelector(`${selector}:target`);
  const top = target?.getBoundingClientRect().top;
  return top > -1 && top < innerHeight && target.innerText;
}

async function press(browser, key, windowsVirtualKeyCode) {
  for (const type of ["keyDown", "keyUp"]) {
    await browser.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode });
  }
}

/** Looks for Tuesday, 3 February 2026 in each way, and gives the text that it comes to. */
async function findDay(browser, file) {
  const found = {};
  await browser.open(file, LAPTOP);
  const point = await browser.run(pointOn, "2026-02-03");
  for (const type of ["mousePressed", "mouseReleased"]) {
    await browser.send("Input.dispatchMouseEvent", { type, button: "left", clickCount: 1, ...point });
  }
  found.mouse = await browser.until(targetInSight, "tr");

  await browser.open(file, PHONE);
  await browser.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  const month = await browser.run(() => {
    const label = document.querySelector('.label[href="#month-2026-02"]');
    label.scrollIntoView({ block: "center" });
    const { x, y, height } = label.getBoundingClientRect();
    return { x: x + 30, y: y + height / 2 };
  });
  await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [month] });
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  found.touch = await browser.until(targetInSight, "table");

  await browser.open(file, LAPTOP);
  for (let presses = 0; presses < 20; presses++) {
    await press(browser, "Tab", 9);
    if (await browser.run(() => document.activeElement.ariaLabel === "February 2026")) break;
  }
  await press(browser, "Enter", 13);
  found.keyboard = await browser.until(targetInSight, "table");

  // A link to some text is looked for as the browser's own search would.
  await browser.open(file, LAPTOP, "#:~:text=3%20February%202026");
  found.search = await browser.until(() => document.querySelector("th div:not([hidden])")?.closest("tr").innerText);
  return found;
}

/** Scrolls to the last day of the chart, and says what is then at the top of the screen. */
async function scrolled(browser, file) {
  await browser.open(file, PHONE);
  return browser.run(() => {
    document.querySelector(".rows > :nth-last-child(10)").scrollIntoView();
    return document.elementFromPoint(200, 10).closest(".axis")?.innerText;
  });
}

async function main([question, ...files]) {
  const ask = { accessibility, phone, shades, print, findDay, scrolled }[question];
  const browser = new Browser();
  try {
    const answers = [];
    for (const file of files) answers.push(await ask(browser, file));
    console.log(JSON.stringify(answers));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
