import { $, call, element, percent, reporting, signed, table } from "./shared.js";

const POLL_MS = 500;
let polling, latest;

export const showRetrain = () => show(call("page/retrain"));
$("start").onclick = reporting(() => show(call("page/retrain", {})));

// A late reply to an earlier request would call a running job idle, and stop the polling.
async function show(request) {
  latest = request;
  const state = await request;
  if (latest === request) render(state);
}

function render({ status, stage, done, total, result, error }) {
  const isRunning = status === "running";
  $("start").ariaDisabled = isRunning;
  $("progress").hidden = !isRunning;
  if (total) Object.assign($("progress"), { max: total, value: done });
  else $("progress").removeAttribute("value");
  const idle = result && "The figures below are from the last time.";
  const said = { idle, running: `${stage}…`, done: "Done. The new model is saved.", failed: "Not retrained." }[status] ?? "";
  // A screen reader would repeat an unchanged text.
  if ($("stage").textContent !== said) $("stage").textContent = said;
  $("outcome").replaceChildren(...(result ? outcome(result) : []));
  clearTimeout(polling);
  if (isRunning) polling = setTimeout(() => showRetrain().catch(reporting((lost) => Promise.reject(lost))), POLL_MS);
  if (error) throw new Error(error);
}

function outcome({ held_out, accuracy, audited, shares, cautions }) {
  const row = (name, { value, low, high }, show = percent) => [name, show(value), `${show(low)} to ${show(high)}`];
  const note = (text) => element("p", { className: "muted" }, text);
  const parts = [];
  if (held_out) {
    const { before, after, change } = accuracy;
    const rows = [row("before", before), row("after", after), row("change, in points", change, (n) => signed(100 * n, 0))];
    const verdict = change.low > 0 ? "The new model is better." : change.high < 0 ? "The new model is worse." : null;
    parts.push(
      table(`Accuracy on ${held_out} held-out labels`, ["model", "right", "95% interval"], rows),
      note(verdict ?? "These labels can't tell the two models apart. More audit labels narrow the interval."),
    );
  } else parts.push(note("No labels are held out yet. Label some audit posts to see before and after."));
  if (audited) {
    const rows = Object.entries(shares).map(([label, share]) => row(label, share));
    parts.push(table(`Shares of the pool, from ${audited} audited posts`, ["label", "share", "95% interval"], rows));
  }
  return [...parts, ...cautions.map(note)];
}
