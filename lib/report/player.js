// Gives each film a button and a slider. Without scripts, a film shows its last frame.
for (const film of document.querySelectorAll(".film")) {
  const frames = [...film.querySelectorAll(".frame")];
  const last = frames.length - 1;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = make("button", {textContent: "Play"});
  const slider = make("input", {type: "range", max: last, value: last, ariaLabel: "Frame"});
  let timer = 0;

  const show = (index) => {
    slider.value = index;
    frames.forEach((frame, i) => frame.setAttribute("display", i === index ? "inline" : "none"));
  };
  const pause = () => {
    clearInterval(timer);
    timer = 0;
    button.textContent = "Play";
  };
  const play = () => {
    if (slider.valueAsNumber === last) show(0);
    timer = setInterval(() => slider.valueAsNumber < last ? show(slider.valueAsNumber + 1) : pause(), 120);
    button.textContent = "Pause";
  };
  button.onclick = () => timer ? pause() : play();
  slider.oninput = () => {
    pause();
    show(slider.valueAsNumber);
  };

  const player = make("div", {className: "player"});
  player.append(button, slider);
  film.lastElementChild.before(player);
}
