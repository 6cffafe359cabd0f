import { $, call, element, reporting } from "./shared.js";

let onChange;

export function setUpWords(changed) {
  onChange = changed;
  $("word-form").onsubmit = reporting(async (event) => {
    event.preventDefault();
    const term = $("term").value;
    $("word-saved").textContent = "";
    const listed = await call("page/words", { term, score: Number($("score").value) });
    $("word-saved").textContent = `Added “${term}” to ${listed.file}, which other commands read with --words.`;
    if ($("term").value === term) $("term").value = "";
    render(listed);
    // On a small screen, the answer itself is out of sight.
    const label = await onChange();
    if (label) $("word-saved").append(` The post is now ${label}.`);
  }, $("word-form"));
}

export const showWords = async () => render(await call("page/words/list", {}));

function render(listed) {
  $("own-words").hidden = !listed.words.length;
  $("words").replaceChildren(...listed.words.map(row));
  count(listed);
}

const count = ({ file, words }) => ($("words-title").textContent = `My words: ${words.length} in ${file}`);

function row({ table, term, cells: [kind, written, ...values] }) {
  const button = element("button", { ariaLabel: `Remove ${written}` }, "Remove");
  const meaning = element("small", {}, [table === "lexicon" ? "score" : kind, ...values].join(" "));
  const item = element("li", {}, element("span", {}, element("bdi", {}, written), " ", meaning), button);
  // The row keeps its place, or a double click would remove the next word too.
  const remove = async (click) => {
    if (click.detail > 1) return;
    $("word-saved").textContent = "";
    count(await call("page/words/remove", { table, term }));
    Object.assign(button, { textContent: "Removed", ariaLabel: `Removed ${written}`, ariaDisabled: true, onclick: null });
    item.className = "removed";
    await onChange();
  };
  button.onclick = reporting(remove);
  return item;
}
