import { $, SENTIMENTS, call, element, percent, reporting, signed, table, tone } from "./shared.js";
import { setUpWords, showWords } from "./words.js";

const FIELDS = ["text", "lang", "model"];
const MOST_PARTS = 12;
const PAUSE_MS = 150;
let latest;
let typing;
let wantsWord = false;

export function setUpTry(setup) {
  $("lang").append(...setup.languages.map((code) => new Option(code)));
  $("model").append(...setup.models.map((name) => new Option(name)));
  for (const id of FIELDS) {
    const kept = sessionStorage[id];
    if (kept && (id === "text" || [...$(id).options].some((option) => option.value === kept))) $(id).value = kept;
    $(id).oninput = () => {
      sessionStorage[id] = $(id).value;
      $("answer").ariaBusy = true;
      $("word-saved").textContent = "";
      latest?.abort();
      clearTimeout(typing);
      typing = setTimeout(reporting(tryPost), PAUSE_MS);
    };
  }
  $("use-rules").onclick = () => {
    $("model").value = "rules";
    $("model").oninput();
    $("model").focus();
  };
  setUpWords(tryPost);
}

/** Opens a post that the folder's model got wrong, ready for a word to be added. */
export function correct(text, lang) {
  for (const [id, value] of Object.entries({ text, lang, model: "folder" })) sessionStorage[id] = $(id).value = value;
  wantsWord = true;
  location.hash = "try";
}

export const showTry = () => Promise.all([tryPost(), showWords()]);

async function tryPost() {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  const [text, lang, model] = FIELDS.map((id) => $(id).value);
  $("answer").ariaBusy = true;
  let why;
  try {
    why = text.trim() && (await call("page/try", { text, lang, model }, signal));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    if (!signal.aborted) render(why, model);
  }
  return why?.prediction;
}

function render(why, model) {
  $("answer").ariaBusy = false;
  $("outdated").hidden = !why?.outdated?.length;
  $("word-form").hidden = !SENTIMENTS.includes(why?.prediction);
  $("reasons").hidden = !why?.prediction;
  if (!why?.prediction) {
    $("verdict").textContent = why ? `No answer: this model doesn't read the post's language (${why.language}).` : "";
    return;
  }
  const shares = Object.entries(why.probabilities).map(([label, share]) => `${label} ${percent(share)}`);
  $("verdict").replaceChildren(
    element("strong", { className: tone(why.prediction) }, why.prediction),
    element("span", { className: "muted" }, ` ${shares.join(" · ")} · language ${why.language}`),
  );
  const tables = why.outdated.map((name) => (name === "guests" ? "the packs that it mixes in" : name)).join(", ");
  $("outdated-why").textContent =
    `The ${model} model keeps the word lists that it was trained with, until it is trained again. ` +
    `Today's differ (${tables}), and with them the rules say ${why.by_rules || "nothing"}.`;
  $("normalized").textContent = why.normalized;
  $("tables").replaceChildren(...(why.words.length ? [wordTable(why.words)] : []), ...why.linear.map(partTable));
  $("terms").replaceChildren(...[...new Set(why.text.match(/[\p{L}\p{M}\p{N}'-]+/gu))].map((word) => new Option(word)));
  if (wantsWord) $("term").focus();
  wantsWord = false;
}

function wordTable(words) {
  const rules = (word) => word.rules.map(([rule]) => rule).join(", ");
  const rows = words.map((word) => [word.text, word.entry, signed(word.listed), rules(word), signed(word.score)]);
  return table("Sentiment words", ["word", "lexicon entry", "listed", "rules", "score"], rows);
}

function partTable({ title, classes, parts }) {
  const pull = ([, values]) => Math.max(...values) - Math.min(...values);
  const largest = parts.toSorted((a, b) => pull(b) - pull(a)).slice(0, MOST_PARTS);
  const rows = largest.map(([name, values]) => [name, ...values.map((value) => signed(value))]);
  return table(`What moved the ${title || "model"} most`, ["part", ...classes], rows);
}
