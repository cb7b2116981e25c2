// Evaluated in a report: returns a list of what is wrong with it.
(async () => {
  const faults = [];
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  all("details").forEach((details) => details.open = true);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than the window");
  if (all("script").length !== 1 || all("body img, body iframe, [onerror], [onload]").length > 0)
    faults.push("text has become markup");
  if (all("figure").length === 0) faults.push("there is no figure");

  // A text's box has room for accents and descenders, which most labels do not use.
  const ink = (text) => {
    const box = text.getBoundingClientRect();
    const [dx, dy] = text.hasAttribute("transform") ? [2, 0] : [0, 2];
    return {left: box.left + dx, right: box.right - dx, top: box.top + dy, bottom: box.bottom - dy};
  };
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  for (const figure of all("figure")) {
    const svg = figure.querySelector("svg");
    const complain = (what) => faults.push(`${what}, in: ${figure.querySelector("code").textContent}`);
    const edge = svg.getBoundingClientRect();
    const texts = all("text", svg).filter((text) => !text.closest("[display=none]"));
    const boxes = texts.map(ink);
    boxes.forEach((box, i) => {
      const label = `"${texts[i].textContent}"`;
      if (box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom)
        complain(`${label} is clipped`);
      const other = boxes.findIndex((earlier, k) => k < i && overlap(box, earlier));
      if (other >= 0) complain(`${label} overlaps "${texts[other].textContent}"`);
    });
    const marks = all(".frame image, .frame path, rect[rx], svg svg path:not([d=''])", svg);
    if (marks.length === 0) complain("nothing is drawn");
    if (all("path", svg).some((path) => /nan|inf/i.test(path.getAttribute("d"))))
      complain("a coordinate is no number");
    for (const image of all("image", svg))
      await Object.assign(new Image(), {src: image.href.baseVal}).decode().catch(() => complain("an image is broken"));
  }

  for (const film of all(".film")) {
    const shown = () => all(".frame", film).findIndex((frame) => frame.getAttribute("display") !== "none");
    const [button, slider] = film.querySelector(".player").children;
    button.click();
    const first = shown();
    for (let wait = 0; wait < 100 && shown() === 0; wait++) await new Promise((done) => setTimeout(done, 50));
    const later = shown();
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input"));
    if (first !== 0 || later < 1 || shown() !== Number(slider.max)) faults.push("a film does not play");
  }
  return faults;
})();
