import { showLabel } from "./label.js";
import { showRetrain } from "./retrain.js";
import { $, call, reporting } from "./shared.js";
import { setUpTry, showTry } from "./try.js";

const VIEWS = { try: showTry, label: showLabel, retrain: showRetrain };

$("token-form").onsubmit = (event) => {
  event.preventDefault();
  // A header can't hold other characters, and no token has them.
  sessionStorage.token = $("token").value.trim().replace(/[^ -~]/g, "?");
  location.reload();
};

async function show(setup, event) {
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(VIEWS, asked) ? asked : setup.folder ? "label" : "try";
  const isUsable = name === "try" || setup.folder;
  const view = $(isUsable ? `${name}-view` : "no-folder-view");
  for (const section of document.querySelectorAll("[id$=-view]")) section.hidden = section !== view;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  if (event) view.querySelector("h2").focus();
  if (isUsable) await VIEWS[name]();
}

reporting(async () => {
  const setup = await call("page/setup");
  $("folder").textContent = setup.folder ?? "";
  setUpTry(setup);
  onhashchange = reporting((event) => show(setup, event));
  await show(setup);
})();
