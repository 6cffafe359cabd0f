// Posts reach the page only as text nodes. The content security policy refuses any other way.

export const $ = (id) => document.getElementById(id);
export const SENTIMENTS = ["negative", "neutral", "positive"];
export const tone = (label) => (SENTIMENTS.includes(label) ? label : "");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (number, digits = 2) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(digits);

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

export async function call(path, body) {
  const headers = sessionStorage.token ? { authorization: `Bearer ${sessionStorage.token}` } : {};
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server doesn't answer. Start it again, then repeat your last step.");
  });
  $("locked").hidden = response.status !== 401;
  if (response.status === 401) throw new Error("Enter the token that the server was started with.");
  const answer = await response.json().catch(() => ({ error: "The server failed. Its terminal says why." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The action, with its failure shown on the page. */
export const reporting = (action) => async (...values) => {
  $("error").textContent = "";
  try {
    await action(...values);
  } catch (error) {
    $("error").textContent = error.message;
  }
};
