import { $, call, element, percent, reporting, tone } from "./shared.js";
import { correct } from "./try.js";

// S, X, U and W have other jobs.
const CLASS_KEYS = "1234567890abcdefghijklmnopqrtvyz";
// Longer than the gap in a double click, and shorter than anyone takes to read a post and decide.
const READING_MS = 500;
const HOLD_EVERY_MS = 20_000;

// A duplicated tab gets a copy of sessionStorage, so these are stored there only while the page reloads.
const { tab, answered } = JSON.parse(sessionStorage.labelling ?? "null") ?? {
  tab: crypto.getRandomValues(new BigUint64Array(1))[0].toString(36),
  answered: [],
};
delete sessionStorage.labelling;
addEventListener("pageshow", () => delete sessionStorage.labelling);
addEventListener("pagehide", () => (sessionStorage.labelling = JSON.stringify({ tab, answered })));

let state = {};
let ticked = [];
let mistaken;
let reading;
let running = null;

/** What is pressed while a request is under way is dropped: it was meant for the post before. */
function alone(action) {
  if (running) return;
  $("label-view").ariaBusy = true;
  // An error goes below the buttons, so that they stay under the thumb.
  return (running = reporting(action, $("other-answers"))().then(() => {
    $("undo").ariaDisabled = !answered.length;
    $("fix").hidden = !mistaken;
    $("label-view").ariaBusy = false;
    running = null;
  }));
}

const next = async () => render(await call("page/next", { tab, mix: $("mix").value }));

export async function showLabel() {
  while (running) await running;
  await alone(next);
}

const answer = (given) => (click) => {
  const { post } = state;
  if (!post || reading || click.detail > 1) return;
  alone(async () => {
    $("saved").textContent = "";
    // Noted first, since a request that fails may have been saved all the same.
    if (answered.at(-1)?.key !== post.key) answered.push({ key: post.key });
    answered.at(-1).label = given.label;
    const { earlier } = await call("page/answer", { tab, key: post.key, ...given });
    answered.at(-1).isConfirmed = true;
    const said = given.label ?? given.mark;
    const isKept = earlier === said || (given.mark === "skipped" && earlier && earlier !== "not relevant");
    $("saved").textContent = isKept
      ? `That post already had the answer “${earlier}”.`
      : `Saved: ${said}${earlier ? `, in place of “${earlier}”` : ""}.`;
    mistaken = tone(post.suggestion) && given.label && given.label !== post.suggestion ? post.text : null;
    await next();
  });
};

async function undo() {
  $("saved").textContent = "";
  while (answered.length) {
    const undone = await call("page/undo", { tab, key: answered.at(-1).key });
    const { isConfirmed, label } = answered.pop();
    if (!isConfirmed && !undone.was_saved) continue;
    mistaken = null;
    render(undone, label?.split("; "));
    $("saved").textContent = undone.left ? `Undone. The post keeps “${undone.left}”, which was given elsewhere.` : "Undone.";
    return;
  }
  $("saved").textContent = "This tab has no answer to undo.";
}

/** Where a post may have several classes, their buttons are ticked first and saved together. */
function tick(labels) {
  ticked = state.classes.filter((label) => labels.includes(label));
  state.classes.forEach((label, place) => ($("classes").children[place].ariaPressed = ticked.includes(label)));
  $("save").ariaDisabled = !ticked.length;
  // With nothing ticked, Enter presses the button that has the focus, as usual.
  $("save").ariaKeyShortcuts = ticked.length ? "enter" : null;
}

const toggle = (label) => () => {
  if (state.post && !reading && !running) tick(ticked.includes(label) ? ticked.filter((each) => each !== label) : [...ticked, label]);
};

function render(fresh, undone = []) {
  const isSame = JSON.stringify([fresh.classes, fresh.codebook]) === JSON.stringify([state.classes, state.codebook]);
  const isSamePost = fresh.post?.key === state.post?.key;
  const { post, lang, counts, classes, codebook } = (state = fresh);
  if (!isSame) $("classes").replaceChildren(...classes.map(classButton));
  $("asked").hidden = !codebook.question;
  $("asked").textContent = `${codebook.question}${codebook.several ? " Tick all that apply." : ""}`;
  $("several").hidden = !codebook.several;
  $("none").ariaKeyShortcuts = codebook.several ? "-" : null;
  if (codebook.several) tick(isSamePost && !undone.length ? ticked : undone);
  $("sheet-fault").textContent = fresh.fault;
  $("post").lang = post ? lang : "en";
  $("post").textContent = post?.text ?? "No posts are waiting.";
  // After a long post on a small screen, the start of this one could be out of sight.
  if ($("post").getBoundingClientRect().top < 0) $("post").scrollIntoView();
  if (!post) $("hint").textContent = "Retrain, or run bootstrap again, to get new ones.";
  else if (post.is_audit) $("hint").textContent = "Audit post: drawn at random to measure the model, so it has no suggestion.";
  else if (!post.suggestion) $("hint").textContent = "The model has no answer for this post.";
  else $("hint").textContent = `The model suggests ${post.suggestion}${post.confidence ? ` (${percent(post.confidence)})` : ""}.`;
  const buttons = [...$("classes").children, $("none"), $("skip"), $("irrelevant")];
  for (const button of buttons) button.ariaDisabled = true;
  clearTimeout(reading);
  reading = setTimeout(() => {
    reading = null;
    for (const button of buttons) button.ariaDisabled = !post;
  }, READING_MS);
  $("counts").textContent =
    `${counts.teach} teaching · ${counts.audit} audit · ${counts.skipped} skipped · ${counts["not relevant"]} not relevant`;
}

function classButton(label, place) {
  const key = CLASS_KEYS[place];
  const shown = key ? [element("kbd", { ariaHidden: "true" }, key.toUpperCase()), " "] : [];
  const { classes = {}, several } = state.codebook;
  const meaning = Object.hasOwn(classes, label) ? [" ", element("small", { dir: "auto" }, classes[label])] : [];
  const onclick = several ? toggle(label) : answer({ label });
  return element("button", { className: tone(label), ariaKeyShortcuts: key, onclick }, ...shown, element("bdi", {}, label), ...meaning);
}

$("save").onclick = (click) => ticked.length && answer({ label: ticked.join("; ") })(click);
$("none").onclick = answer({ label: "none" });
$("skip").onclick = answer({ mark: "skipped" });
$("irrelevant").onclick = answer({ mark: "not relevant" });
$("fix").onclick = () => mistaken && correct(mistaken, state.lang);
$("mix").onchange = showLabel;
// The key has no wait, so that a slip can be taken back at once.
$("undo").onclick = (click) => click.detail > 1 || (click.detail && reading) || alone(undo);

// If this fails, so does the next answer, which reports it.
setInterval(() => state.post && !running && call("page/hold", { tab, key: state.post.key }).catch(() => {}), HOLD_EVERY_MS);

addEventListener("keydown", (event) => {
  if ($("label-view").hidden || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const buttons = [...$("label-view").querySelectorAll("button")];
  const button = buttons.find((each) => each.ariaKeyShortcuts === event.key.toLowerCase());
  // A held Enter would click the button that has the focus again and again.
  if (button || (event.repeat && event.key === "Enter")) event.preventDefault();
  if (!event.repeat) button?.click();
});
