import { $, call, element, percent, reporting, tone } from "./shared.js";
import { correct } from "./try.js";

// S, X, U and W have other jobs.
const CLASS_KEYS = "1234567890abcdefghijklmnopqrtvyz";
// Both last through a reload, and belong to this tab alone.
const tab = (sessionStorage.tab ??= Math.random().toString(36).slice(2));
const answered = JSON.parse(sessionStorage.answered ?? "[]");
let state = {};
let mistaken;
let isBusy = false;

/** A key pressed before the next post shows is dropped: it would label a post that nobody has read. */
const alone = (action) => async () => {
  if (isBusy) return;
  $("label-view").ariaBusy = isBusy = true;
  await reporting(action)();
  sessionStorage.answered = JSON.stringify(answered);
  $("undo").ariaDisabled = !answered.length;
  $("fix").hidden = !mistaken;
  $("label-view").ariaBusy = isBusy = false;
};

const next = async () => render(await call("page/next", { tab, mix: $("mix").value }));
export const showLabel = alone(next);

const answer = (given) =>
  alone(async () => {
    const post = state.post;
    if (!post) return;
    $("saved").textContent = "";
    const said = given.label ?? given.mark;
    const { earlier } = await call("page/answer", { key: post.key, ...given });
    const isKept = earlier === said || (given.mark === "skipped" && state.classes.includes(earlier));
    if (!isKept) answered.push(post.key);
    $("saved").textContent = isKept
      ? `That post already had the answer “${earlier}”.`
      : `Saved: ${said}${earlier ? `, in place of “${earlier}”` : ""}.`;
    mistaken = tone(post.suggestion) && given.label && given.label !== post.suggestion ? post.text : null;
    await next();
  });

function render(fresh) {
  if (JSON.stringify(fresh.classes) !== JSON.stringify(state.classes)) {
    $("classes").replaceChildren(...fresh.classes.map(classButton));
  }
  const { post, lang, counts } = (state = fresh);
  $("post").lang = post ? lang : "en";
  $("post").textContent = post?.text ?? "No posts are waiting.";
  if (!post) $("hint").textContent = "Retrain, or run bootstrap again, to get new ones.";
  else if (post.is_audit) $("hint").textContent = "Audit post: drawn at random to measure the model, so it has no suggestion.";
  else $("hint").textContent = `The model suggests ${post.suggestion} (${percent(post.confidence)}).`;
  for (const button of [...$("classes").children, $("skip"), $("irrelevant")]) button.ariaDisabled = !post;
  $("counts").textContent =
    `${counts.teach} teaching · ${counts.audit} audit · ${counts.skipped} skipped · ${counts["not relevant"]} not relevant`;
}

function classButton(label, place) {
  const key = CLASS_KEYS[place];
  const shown = key ? [element("kbd", { ariaHidden: "true" }, key.toUpperCase()), " "] : [];
  return element("button", { className: tone(label), ariaKeyShortcuts: key, onclick: answer({ label }) }, ...shown, label);
}

$("skip").onclick = answer({ mark: "skipped" });
$("irrelevant").onclick = answer({ mark: "not relevant" });
$("fix").onclick = () => mistaken && correct(mistaken, state.lang);
$("mix").onchange = showLabel;
$("undo").onclick = alone(async () => {
  if (!answered.length) return;
  mistaken = null;
  render(await call("page/undo", { tab, key: answered.pop() }));
  $("saved").textContent = "Undone.";
});

addEventListener("keydown", (event) => {
  if ($("label-view").hidden || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input")) return;
  const buttons = [...$("label-view").querySelectorAll("button")];
  const button = buttons.find((each) => each.ariaKeyShortcuts === event.key.toLowerCase());
  if (button) event.preventDefault();
  button?.click();
});
