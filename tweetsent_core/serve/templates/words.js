import { $, call, reporting } from "./shared.js";

export function setUpWords(onChange) {
  $("word-form").onsubmit = reporting(async (event) => {
    event.preventDefault();
    const term = $("term").value;
    const { file } = await call("page/words", { term, score: Number($("score").value) });
    $("word-saved").textContent = `Added “${term}” to ${file}. Other commands read it with --words.`;
    $("term").value = "";
    await onChange();
  });
}
