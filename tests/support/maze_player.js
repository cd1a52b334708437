// A participant who lives on a fake clock, so that an experiment takes no time. It sees only the page.
(() => {
  let now = 1000;
  const frames = [];
  const timers = [];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => frames.push(callback);
  window.setTimeout = (callback, delay) => timers.push([callback, delay]);

  const letPageRun = () =>
    new Promise((resolve) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    });

  // A frame comes 13 ms after it was asked for. That wait must not count towards a reading time.
  async function settle() {
    await letPageRun();
    while (frames.length + timers.length > 0) {
      for (const [callback, delay] of timers.splice(0)) callback((now += delay ?? 0));
      for (const callback of frames.splice(0)) callback((now += 13));
      await letPageRun();
    }
  }

  function press(key, after, options = {}) {
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...options });
    Object.defineProperty(event, "timeStamp", { value: (now += after) });
    document.body.dispatchEvent(event);
  }

  async function chooseWord(step) {
    const shown = [...document.querySelectorAll(".maze .word")].map((word) => word.textContent);
    if (!shown.includes(step.word) || !shown.includes(step.distractor)) throw new Error(`${shown} is not ${step.word}`);
    const [right, wrong] = shown[0] === step.word ? "ei" : "ie";
    press(wrong, 0, { repeat: true }); // a key that is still held down
    press("x", 0);
    press(step.wrong ? wrong : right, step.time);
    await settle();
    if (step.wrong && document.querySelector(".maze .message")?.textContent) press(right, 200);
  }

  window.play = async (steps) => {
    for (let idle = 0; idle < 1000; ) {
      await settle();
      if (document.querySelector("body > .screen")) return steps.length;
      if (document.querySelector(".maze")) await chooseWord(steps.shift());
      else if (document.querySelector(".window .shown")) {
        const [step, shown] = [steps.shift(), document.querySelector(".window").innerText.trim()];
        if (shown !== step.word) throw new Error(`${shown} is not ${step.word}`);
        press(" ", step.time);
      } else if (document.querySelector("button")) document.querySelector("button").click();
      else if (document.querySelector(".screen, .window")) press(" ", 700);
      else idle += 1;
    }
    throw new Error("The experiment is stuck.");
  };
})();
