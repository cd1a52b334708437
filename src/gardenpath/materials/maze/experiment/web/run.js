// The course of the experiment, and the saving of its results. materials.js holds the sentences and the settings.

const PARTICIPANT_PARAMETERS = ["participant", "PROLIFIC_PID", "workerId"];
const SENDING_LIMIT_MS = 30000;
const usesJatos = SETTINGS.save === "jatos";
const joinText = (key) => TEXTS[key].join(" ");

function addText(screen, key, className) {
  TEXTS[key].forEach((paragraph) => addElement(screen, "p", className, paragraph));
}

// Replaces the page with a last one, which no key ends.
function showLastScreen(key) {
  document.body.replaceChildren();
  document.body.className = "jspsych-display-element";
  const screen = addElement(document.body, "div", "screen brief");
  addText(screen, key);
  return screen;
}

// Returns who takes part and which list they read, or null if the address names a list that does not exist.
function readSession() {
  const parameters = usesJatos ? jatos.urlQueryParameters : Object.fromEntries(new URLSearchParams(location.search));
  const letters = Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, "0"));
  const submission = "s" + letters.join("");
  const given = PARTICIPANT_PARAMETERS.map((name) => parameters[name]).find(Boolean);
  // Anyone can edit an address, and the name becomes part of a file's name and a spreadsheet's cell.
  const participant = given ? given.slice(0, 64).replace(/^-|[^\p{L}\p{N}_-]/gu, "_") : submission;

  let list = 1 + Math.floor(Math.random() * LISTS.length);
  if (usesJatos) list = 1 + (Number(jatos.studyResultId) % LISTS.length);
  if (parameters.list !== undefined) list = Number(parameters.list);
  return Number.isInteger(list) && list >= 1 && list <= LISTS.length ? { participant, submission, list } : null;
}

// Items trade places only within their suite, and fillers with fillers, so that the list's spacing stays.
function shuffleWithinSuites(jsPsych, sentences) {
  const nameGroup = (sentence) => (sentence.role === "filler" ? "" : sentence.suite);
  const waiting = jsPsych.randomization.shuffle(sentences);
  return sentences.map((sentence) => {
    const place = waiting.findIndex((other) => nameGroup(other) === nameGroup(sentence));
    return waiting.splice(place, 1)[0];
  });
}

function makePage(...keys) {
  const draw = (screen) => {
    if (keys[0] !== "instructions") screen.classList.add("brief");
    keys.forEach((key) => addText(screen, key));
    addText(screen, "press_space", "hint");
  };
  return { type: ScreenPlugin, draw };
}

// Returns the two trials of a sentence: the reading, and the feedback. The reading adds a row for each word to `rows`.
function makeTrials(sentence, trial, count, session, rows) {
  const isMaze = SETTINGS.task === "maze";
  const isPractice = sentence.role === "practice";
  const text = sentence.words.join(SETTINGS.joiner);
  let hasError = false;

  const addRows = ({ responses }) => {
    hasError = responses.some((response) => response.correct === false);
    responses.forEach((response, index) => {
      const { suite, item, condition } = sentence;
      rows.push({
        ...session, task: SETTINGS.task, trial, practice: isPractice, suite, item, condition, sentence: text,
        word_index: index + 1, word: sentence.words[index], region: sentence.regions[index],
        critical: sentence.critical[index],
        ...(isMaze && { distractor: sentence.distractors[index], distractor_kind: sentence.kinds[index] }),
        ...response,
      });
    });
  };
  const reading = isMaze
    ? {
        type: MazePlugin, words: sentence.words, distractors: sentence.distractors, second_try: SETTINGS.second_try,
        error_text: joinText("wrong"), retry_text: joinText("try_again"),
      }
    : { type: SelfPacedPlugin, words: sentence.words, joiner: SETTINGS.joiner };

  const drawFeedback = (screen) => {
    screen.classList.add("brief");
    if (isMaze && !hasError) addText(screen, "correct", "right");
    if (hasError && !SETTINGS.second_try) addText(screen, "wrong", "wrong");
    if (hasError && isPractice) {
      addText(screen, "sentence_was");
      addElement(screen, "p", "", text);
    }
    addText(screen, "press_space", "hint");
    Object.assign(addElement(screen, "progress"), { max: count, value: trial });
  };
  return [{ ...reading, on_finish: addRows }, { type: ScreenPlugin, draw: drawFeedback }];
}

function formatCsv(rows) {
  const formatCell = (value) => (typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : String(value));
  const lines = rows.map((row) => Object.values(row).map(formatCell).join(","));
  return [Object.keys(rows[0]).join(","), ...lines].join("\n") + "\n";
}

function downloadFile(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([file.filedata], { type: "text/csv" }));
  link.download = file.filename;
  link.click();
}

async function sendFile(file) {
  if (usesJatos) return jatos.submitResultData(file.filedata);
  const response = await fetch(SETTINGS.save, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(file),
    signal: AbortSignal.timeout(SENDING_LIMIT_MS),
  });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
}

function addCompletionLink(screen) {
  if (!SETTINGS.completion_url) return;
  addElement(addElement(screen, "div"), "a", "button", joinText("completion")).href = SETTINGS.completion_url;
}

function askBeforeLeaving(event) {
  event.preventDefault();
}

async function saveResults(file) {
  const offerFile = (screen) => {
    const button = addElement(screen, "button", "", joinText("download"));
    button.addEventListener("click", () => downloadFile(file));
    return button;
  };
  const finish = (screen) => {
    removeEventListener("beforeunload", askBeforeLeaving);
    addCompletionLink(screen);
  };

  if (SETTINGS.save === "file") {
    const screen = showLastScreen("send_file");
    offerFile(screen);
    finish(screen);
    downloadFile(file);
    return;
  }
  showLastScreen("saving");
  try {
    await sendFile(file);
  } catch {
    const screen = showLastScreen("not_saved");
    addElement(screen, "button", "", joinText("retry")).addEventListener("click", () => saveResults(file));
    // The completion link leads away, so it appears only once the answers are safe.
    offerFile(screen).addEventListener("click", () => finish(screen), { once: true });
    return;
  }
  finish(showLastScreen("saved"));
  if (usesJatos) jatos.endStudyAjax();
}

async function runExperiment() {
  document.title = joinText("title");
  document.documentElement.lang = SETTINGS.language;
  const session = readSession();
  if (!session) return showLastScreen("wrong_list");
  const jsPsych = initJsPsych();
  document.getElementById("not-started").remove();

  const rows = [];
  const practice = PRACTICE.map((place) => SENTENCES[place]);
  let items = LISTS[session.list - 1].map((place) => SENTENCES[place]);
  if (SETTINGS.shuffle) items = shuffleWithinSuites(jsPsych, items);
  const count = practice.length + items.length;
  const listTrials = (sentences, first) =>
    sentences.flatMap((sentence, place) => makeTrials(sentence, first + place, count, session, rows));

  let hasAgreed = false;
  const consent = {
    type: ScreenPlugin,
    draw: (screen) => {
      addElement(screen, "h1", "", joinText("title"));
      addText(screen, "consent");
    },
    buttons: [joinText("agree"), joinText("decline")],
    on_finish: ({ button }) => {
      hasAgreed = button === 0;
      if (hasAgreed) addEventListener("beforeunload", askBeforeLeaving);
    },
  };
  const timeline = [makePage("instructions")];
  if (practice.length > 0) timeline.push(makePage("practice_start"), ...listTrials(practice, 1), makePage("practice_end"));
  // The last sentence has no feedback, since a participant who saw a full bar of progress might leave before saving.
  timeline.push(...listTrials(items, practice.length + 1).slice(0, -1));
  await jsPsych.run([consent, { timeline, conditional_function: () => hasAgreed }]);

  if (!hasAgreed) return showLastScreen("declined");
  await saveResults({ filename: `${session.participant}-${session.submission}.csv`, filedata: formatCsv(rows) });
}

if (usesJatos) jatos.onLoad(runExperiment);
else runExperiment();
