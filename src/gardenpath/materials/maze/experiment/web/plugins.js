// gardenpath's plugins for jsPsych. They show all text as text, and never as HTML.

const { ParameterType } = jsPsychModule;
const WAIT_AFTER_ERROR_MS = 500;

function addElement(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  if (text !== undefined) {
    element.textContent = text;
    element.dir = "auto";
  }
  return element;
}

// On a keyboard with another script, the key in the place of the Latin letter counts.
function nameKey(event) {
  if (/^[a-z ]$/i.test(event.key)) return event.key.toLowerCase();
  return { KeyE: "e", KeyI: "i", Space: " " }[event.code];
}

// Resolves to the first press of one of the keys that comes after the time `since`. A key that is held down does not count.
function waitForKey(keys, since) {
  return new Promise((resolve) => {
    document.addEventListener("keydown", function listen(event) {
      const key = nameKey(event);
      if (!keys.includes(key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (event.repeat || event.timeStamp < since) return;
      document.removeEventListener("keydown", listen);
      resolve({ key, time: event.timeStamp });
    });
  });
}

// Changes the page just before the browser draws a frame, and resolves to that frame's time.
// Key presses are stamped by the same clock, so a delay in this script does not lengthen a reading time.
function showOnNextFrame(change) {
  return new Promise((resolve) => {
    requestAnimationFrame((frameTime) => {
      change();
      resolve(frameTime);
    });
  });
}

const roundTime = (milliseconds) => Math.round(milliseconds * 10) / 10;

// A page of text. It ends with a click on one of the buttons or, if there are none, with the space bar.
class ScreenPlugin {
  static info = {
    name: "gardenpath-screen",
    version: "1.0.0",
    parameters: {
      draw: { type: ParameterType.FUNCTION, default: undefined },
      buttons: { type: ParameterType.STRING, array: true, default: [] },
    },
    data: { button: { type: ParameterType.INT } },
  };

  async trial(display, trial) {
    const screen = addElement(display, "div", "screen");
    trial.draw(screen);
    if (trial.buttons.length === 0) {
      await waitForKey([" "], performance.now());
      return { button: null };
    }
    return new Promise((resolve) => {
      trial.buttons.forEach((label, button) => {
        addElement(screen, "button", "", label).addEventListener("click", () => resolve({ button }));
      });
    });
  }
}

// One sentence of a maze. A response's `rt_ms` and `correct` are those of the first answer.
class MazePlugin {
  static info = {
    name: "gardenpath-maze",
    version: "1.0.0",
    parameters: {
      words: { type: ParameterType.STRING, array: true, default: undefined },
      distractors: { type: ParameterType.STRING, array: true, default: undefined },
      second_try: { type: ParameterType.BOOL, default: false },
      error_text: { type: ParameterType.STRING, default: "" },
      retry_text: { type: ParameterType.STRING, default: "" },
    },
    data: { responses: { type: ParameterType.COMPLEX, array: true } },
  };

  async trial(display, trial) {
    const maze = addElement(display, "div", "maze");
    const left = addElement(maze, "div", "word", "");
    const right = addElement(maze, "div", "word", "");
    addElement(maze, "div", "key", "E");
    addElement(maze, "div", "key", "I");
    const message = addElement(maze, "div", "message", "");

    const responses = [];
    for (const [index, word] of trial.words.entries()) {
      const isLeft = index === 0 || Math.random() < 0.5;
      const rightKey = isLeft ? "e" : "i";
      const onset = await showOnNextFrame(() => {
        left.textContent = isLeft ? word : trial.distractors[index];
        right.textContent = isLeft ? trial.distractors[index] : word;
        message.textContent = "";
      });
      const first = await waitForKey(["e", "i"], onset);
      let last = first;
      while (last.key !== rightKey && trial.second_try) {
        message.textContent = trial.error_text;
        await new Promise((resolve) => setTimeout(resolve, WAIT_AFTER_ERROR_MS));
        const reopened = await showOnNextFrame(() => (message.textContent = trial.retry_text));
        last = await waitForKey(["e", "i"], reopened);
      }
      responses.push({
        side: isLeft ? "left" : "right",
        correct: first.key === rightKey,
        rt_ms: roundTime(first.time - onset),
        until_correct_ms: last.key === rightKey ? roundTime(last.time - onset) : "",
      });
      if (last.key !== rightKey) break;
    }
    return { responses };
  }
}

// One sentence of self-paced reading, in a moving window.
class SelfPacedPlugin {
  static info = {
    name: "gardenpath-self-paced",
    version: "1.0.0",
    parameters: {
      words: { type: ParameterType.STRING, array: true, default: undefined },
      joiner: { type: ParameterType.STRING, default: " " },
    },
    data: { responses: { type: ParameterType.COMPLEX, array: true } },
  };

  async trial(display, trial) {
    const line = addElement(display, "div", "window", "");
    const masks = trial.words.map((word) => {
      const mask = addElement(line, "span");
      addElement(mask, "span").textContent = word;
      line.append(trial.joiner || "\u200b");
      return mask;
    });
    await waitForKey([" "], await showOnNextFrame(() => {}));

    const responses = [];
    for (const index of masks.keys()) {
      const onset = await showOnNextFrame(() => {
        masks.forEach((mask, place) => mask.classList.toggle("shown", place === index));
      });
      const press = await waitForKey([" "], onset);
      responses.push({ rt_ms: roundTime(press.time - onset) });
    }
    return { responses };
  }
}
