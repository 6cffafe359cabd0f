// Posts reach the page only as text nodes. The content security policy refuses any other way.

export const $ = (id) => document.getElementById(id);
export const SENTIMENTS = ["negative", "neutral", "positive"];
export const tone = (label) => (SENTIMENTS.includes(label) ? label : "");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (number, digits = 2) => (Number(number.toFixed(digits)) < 0 ? "−" : "+") + Math.abs(number).toFixed(digits);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function table(caption, headers, rows) {
  const heading = (scope, text) => element("th", { scope }, element("bdi", {}, text));
  const line = ([name, ...cells]) =>
    element("tr", {}, heading("row", name), ...cells.map((cell) => element("td", {}, cell)));
  const head = element("thead", {}, element("tr", {}, ...headers.map((text) => heading("col", text))));
  const whole = element("table", {}, element("caption", {}, caption), head, element("tbody", {}, ...rows.map(line)));
  return element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: caption }, whole);
}

export async function call(path, body, signal) {
  const headers = sessionStorage.token ? { "x-tweetsent-token": sessionStorage.token } : {};
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(path, { headers, signal, ...options }).catch(() => null);
  // A proxy answers so in place of a server that is down.
  if (!response || response.status > 501) throw new Error("The server doesn't answer. Start it again, then repeat your last step.");
  $("locked").hidden = response.status !== 401;
  if (response.status === 401) {
    $("token").focus();
    throw new Error("Enter the token that the server was started with.");
  }
  const answer = await response.json().catch(() => {
    throw new Error(`The answer can't be read (status ${response.status}). The server's terminal may say why.`);
  });
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The action, with its failure shown on screen: under `place`, since a phone's keyboard may hide the top. */
export const reporting = (action, place = document.querySelector("header")) => async (...values) => {
  $("error").textContent = "";
  try {
    await action(...values);
  } catch (error) {
    (place.offsetParent ? place : document.querySelector("header")).after($("error"));
    $("error").textContent = error.message;
    $("error").scrollIntoView({ block: "nearest" });
  }
};
