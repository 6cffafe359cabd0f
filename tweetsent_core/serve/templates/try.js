import { $, SENTIMENTS, call, element, percent, reporting, signed, table, tone } from "./shared.js";
import { setUpWords } from "./words.js";

const FIELDS = ["text", "lang", "model"];
const MOST_PARTS = 12;
const PAUSE_MS = 150;
let latest = 0;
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
      clearTimeout(typing);
      typing = setTimeout(reporting(showTry), PAUSE_MS);
    };
  }
  setUpWords(showTry);
}

/** Opens a post that the folder's model got wrong, ready for a word to be added. */
export function correct(text, lang) {
  for (const [id, value] of Object.entries({ text, lang, model: "folder" })) sessionStorage[id] = $(id).value = value;
  wantsWord = true;
  location.hash = "try";
}

export async function showTry() {
  const turn = ++latest;
  const [text, lang, model] = FIELDS.map((id) => $(id).value);
  let why, normalized;
  try {
    why = text.trim() && (await call("explain", { text, lang, model }));
    // A model file may read a language that has no pack here.
    const hasPack = why && [...$("lang").options].some((option) => option.value === why.language);
    if (hasPack) ({ normalized } = await call("normalize", { text, lang: why.language }));
  } finally {
    if (turn === latest) render(why, normalized);
  }
}

function render(why, normalized) {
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
  $("normalized").textContent = normalized ?? "The pack of this language is not installed.";
  $("tables").replaceChildren(...(why.words.length ? [wordTable(why.words)] : []), ...why.linear.map(partTable));
  $("terms").replaceChildren(...[...new Set(why.text.match(/[\p{L}\p{M}\p{N}'-]+/gu))].map((word) => new Option(word)));
  $("word-form").hidden = !SENTIMENTS.includes(why.prediction);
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
