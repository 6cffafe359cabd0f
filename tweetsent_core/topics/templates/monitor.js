// Finds the posts of a view. A view is what the address says after its #, as in theme=Bags&tone=negative:
//   search, tone, priority   as in the filters
//   theme, entity            a name, which is empty for none. With no entity, the one in focus
//   among                    all or others, in place of an entity
//   topic                    a topic's key, which is empty for none
//   change                   a place under What changed, from 1
//   period                   where a bar of a chart starts
//   like                     a post, for its copies
//   show                     topics, posts, voices or copies
const { entities, themes, focus: entityInFocus, zone, periods, changes, topics, counted: aspects, posts } =
  JSON.parse(document.getElementById("data").textContent);
// A place in these stands for one post and one of its themes.
const [aspectPosts, aspectThemes, aspectTones, aspectVoices] = aspects;
const TONES = ["negative", "neutral", "positive"], NO_ANSWER = "no answer";
const NO_TOPIC = { id: 0, key: "", name: "Posts in no topic", reasons: [], keywords: [] };

const toneName = (tone) => TONES[tone] ?? NO_ANSWER;
const topicOf = (post) => topics[posts.topic[post] - 1] ?? NO_TOPIC;
const timeOf = (post) => new Date(posts.minute[post] * 60000).toISOString().slice(0, 19);
// A text is there once. Posts that repeat it have its place instead.
const sourceOf = (post) => (typeof posts.pieces[post] === "number" ? posts.pieces[post] : post);
// Plain text, then for each highlight its sign, its text, and the plain text after it.
const piecesOf = (post) => [].concat(posts.pieces[sourceOf(post)]);

let searchable;
function searchableTexts() {
  return (searchable ??= posts.author.map((author, post) => {
    const text = posts.plain[sourceOf(post)] ?? piecesOf(post).filter((piece) => typeof piece === "string").join("");
    return folded(author ? `${text} @${author}` : text);
  }));
}

function listOf(view) {
  const isNarrow = ["search", "topic", "change", "period", "like"].some((name) => name in view);
  return ["topics", "posts", "voices", "copies"].includes(view.show) ? view.show : isNarrow ? "posts" : "topics";
}

// Each is a test of a post. It throws a SyntaxError for a search that can't be read.
function testsOf(view) {
  const tests = [], entityOf = (post) => entities[posts.entity[post]];
  const entity = view.entity ?? (view.among ? null : entityInFocus);
  if (entity !== null) tests.push((post) => entityOf(post) === entity);
  if (view.among === "others") tests.push((post) => entityOf(post) !== entityInFocus);
  if ("topic" in view) tests.push((post) => topicOf(post).key === view.topic);
  if ("like" in view) tests.push((post) => posts.original[post] === Number(view.like));
  if (view.priority === "new") tests.push((post) => topicOf(post).is_new_alert);
  else if (view.priority) tests.push((post) => (topicOf(post).priority ?? "average") === view.priority);
  if ("change" in view) {
    const own = new Set(changes[view.change - 1]?.posts);
    tests.push((post) => own.has(post));
  }
  if ("period" in view) {
    const end = periods[periods.indexOf(view.period) + 1];
    tests.push((post) => view.period <= timeOf(post) && timeOf(post) < end);
  }
  if (view.search?.trim()) {
    const query = parseQuery(view.search), texts = searchableTexts();
    tests.push((post) => query(texts[post]));
  }
  return tests;
}

// Gives { post, tone, isVoice } for each, copies too. Within a theme, the tone is what the post says of it.
function select(view) {
  const tests = testsOf(view), hasTone = (tone) => !view.tone || toneName(tone) === view.tone;
  let found = [];
  if ("theme" in view || ["voices", "copies"].includes(view.show)) {
    aspectPosts.forEach((post, at) => {
      const tone = aspectTones[at], isInTheme = !("theme" in view) || themes[aspectThemes[at]] === view.theme;
      if (isInTheme && hasTone(tone) && !found[post]?.isVoice) found[post] = { post, tone, isVoice: aspectVoices[at] === 1 };
    });
  } else {
    found = posts.tone.map((tone, post) => hasTone(tone) && { post, tone });
  }
  return found.filter((row) => row && tests.every((test) => test(row.post)));
}

// Draws the view that the address holds. Users' text only ever becomes text nodes.
const TOPICS_AT_ONCE = 25, POSTS_AT_ONCE = 200;
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun, nouns = `${noun}s`) => `${number(count)} ${count === 1 ? noun : nouns}`;
const entityName = (name) => name || "Other posts";
const alike = new Map();
for (const original of posts.original) alike.set(original, (alike.get(original) ?? 0) + 1);

const currentView = () => (location.hash.includes("=") ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : {});
const addressOf = (view) => `#${new URLSearchParams(Object.keys(view).length ? view : { show: "topics" })}`;
const without = (view, ...names) => Object.fromEntries(Object.entries(view).filter(([name]) => !names.includes(name)));

// Each filter's options: what it shows, and its part of a view.
const FILTERS = {
  entity: [
    ["All organisations", entityInFocus === null ? {} : { among: "all" }],
    ...(entityInFocus === null ? [] : [[entityInFocus, {}], ["All others", { among: "others" }]]),
    ...entities.filter((name) => name !== entityInFocus).sort((a, b) => a.localeCompare(b)).map((entity) => [entityName(entity), { entity }]),
  ],
  theme: [["All themes", {}], ...themes.map((theme) => [theme || "No theme", { theme }])],
  tone: [["Any sentiment", {}], ["Negative", { tone: "negative" }], ["Neutral", { tone: "neutral" }], ["Positive", { tone: "positive" }],
    ...(posts.tone.includes(-1) ? [["No answer", { tone: NO_ANSWER }]] : [])],
  priority: [["Any priority", {}], ["Alerts", { priority: "alert" }], ["New alerts", { priority: "new" }], ["Average", { priority: "average" }]],
  show: ["topics", "posts", "voices", "copies"].map((show) => [`List ${show}`, { show }]),
};
const namesOf = (filter) => (filter === "entity" ? ["entity", "among"] : [filter]);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function link(text, view) {
  return Object.assign(element("a", "", text), { href: addressOf(view) });
}

const joined = (parts) => parts.filter(Boolean).flatMap((part) => [" · ", part]).slice(1);

function pageThrough(items, size, drawItem) {
  const list = element("div", ""), rest = element("p", "left-out");
  const showMore = (count) => {
    const done = list.childElementCount;
    for (const item of items.slice(done, done + count)) list.append(drawItem(item));
    const left = items.length - list.childElementCount;
    const button = (text, more) => Object.assign(element("button", "", text), { onclick: () => showMore(more) });
    rest.hidden = !left;
    rest.replaceChildren(`${number(list.childElementCount)} of ${number(items.length)} are shown, and ${number(left)} left out. `);
    if (left > size) rest.append(button("Show more", size), " ");
    rest.append(button("Show all", left));
  };
  showMore(size);
  byId("list").replaceChildren(list, rest);
}

function drawPost({ post, tone, isVoice }) {
  const pieces = piecesOf(post), entity = entities[posts.entity[post]], original = posts.original[post];
  const drawn = element("p", `post ${TONES[tone] ?? ""}`, pieces[0]);
  drawn.dir = "auto";
  for (let at = 1; at < pieces.length; at += 3) {
    drawn.append(element("mark", pieces[at] < 0 ? "negative" : "positive", pieces[at + 1]), pieces[at + 2]);
  }
  drawn.append(element("small", "", ...joined([
    toneName(tone),
    isVoice === false && "copy or repeat",
    entities.length > 1 && entityName(entity),
    posts.author[post],
    posts.minute[post] && `${timeOf(post).slice(0, 16).replace("T", " ")} ${zone}`,
    alike.get(original) > 1 && link(`${number(alike.get(original))} posts like this`, { entity, like: original }),
    posts.reposts[post] && counted(posts.reposts[post], "repost"),
  ])));
  return drawn;
}

function drawBar(rows) {
  return element("div", "bar", ...TONES.map((name, tone) => {
    const count = rows.filter((row) => row.tone === tone).length;
    const part = element("span", name, count / rows.length >= 0.22 && `${Math.round((100 * count) / rows.length)}%`);
    part.style.flexGrow = count;
    part.title = `${name}: ${number(count)}`;
    return part;
  }));
}

const topicTitle = (topic) => (topic.id ? `${topic.id}. ${topic.name}` : topic.name);
const topicTags = (topic) => [
  topic.priority === "alert" && element("span", "tag urgent", "alert"), " ",
  topic.id && entities.length > 1 && element("span", "tag", entityName(topic.entity)),
];

function drawTopics(rows, view) {
  const rowsOf = [NO_TOPIC, ...topics].map(() => []);
  for (const row of rows) rowsOf[posts.topic[row.post]].push(row);
  const shown = topics.filter((topic) => rowsOf[topic.id].length);
  const drawTopic = (topic) => {
    const opened = { ...without(view, "show"), topic: topic.key }, own = rowsOf[topic.id];
    const title = element("span", "title", element("strong", "", link(topicTitle(topic), opened)), " ", ...topicTags(topic));
    return element("div", "topic", title, element("small", "", link(counted(own.length, "post"), opened)), drawBar(own));
  };
  pageThrough(shown, TOPICS_AT_ONCE, drawTopic);
  if (rowsOf[0].length) byId("list").append(drawTopic(NO_TOPIC));
  return [link(counted(rows.length, "post"), { ...view, show: "posts" }), `, ${counted(shown.length, "topic")}`];
}

function drawPosts(rows, view) {
  const list = listOf(view), [voices, copies] = [true, false].map((isVoice) => rows.filter((row) => row.isVoice === isVoice));
  pageThrough({ posts: rows, voices, copies }[list], POSTS_AT_ONCE, drawPost);
  const sizes = {
    posts: counted(rows.length, "post"),
    voices: counted(voices.length, view.tone === "negative" ? "complaint" : "voice"),
    copies: counted(copies.length, "copy", "copies"),
  };
  const beside = copies.length ? ["voices", "copies"].filter((show) => show !== list) : [];
  return joined([element("strong", "", sizes[list]), ...beside.map((show) => link(sizes[show], { ...view, show }))]);
}

// Says what narrows the view, since the filters can't show it all and are not printed.
function drawView(view) {
  const topic = "topic" in view && [NO_TOPIC, ...topics].find((each) => each.key === view.topic);
  const words = {
    entity: entityName(view.entity), among: view.among === "all" ? "All organisations" : "All others",
    theme: view.theme || "No theme", tone: view.tone, priority: `Priority: ${view.priority}`, search: `Search: ${view.search}`,
    topic: `Topic: ${topic ? topic.name : view.topic}`, change: changes[view.change - 1]?.sentence ?? "An earlier change",
    period: `From ${view.period?.slice(0, 16).replace("T", " ")}`, like: "Copies of one post",
  };
  const chips = Object.keys(words).filter((name) => name in view).map((name) => {
    const remove = Object.assign(link("×", without(view, name)), { className: "on-screen", ariaLabel: `Remove ${words[name]}` });
    return element("li", "", words[name], " ", remove);
  });
  if (chips.length) chips.push(element("li", "on-screen", link("Show everything", {})));
  byId("view").replaceChildren(element("ul", "chips", ...chips));
  if (!topic?.id) return;
  const about = [topic.theme && `Theme: ${topic.theme}`, ...topic.reasons, `Keywords: ${topic.keywords.join(", ")}`].filter(Boolean);
  byId("view").append(element("h3", "", topicTitle(topic), " ", ...topicTags(topic)), element("ul", "reasons", ...about.map((line) => element("li", "", line))));
}

function draw() {
  const view = currentView(), chosen = { ...(view.entity === entityInFocus ? without(view, "entity") : view), show: listOf(view) };
  for (const [filter, options] of Object.entries(FILTERS)) {
    byId(filter).selectedIndex = options.findIndex(([, part]) => namesOf(filter).every((name) => part[name] === chosen[name]));
  }
  if (byId("search").value !== (view.search ?? "")) byId("search").value = view.search ?? "";
  drawView(view);
  try {
    const rows = select(view), found = (listOf(view) === "topics" ? drawTopics : drawPosts)(rows, view);
    byId("found").replaceChildren(...(rows.length ? found : ["No post matches."]));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    byId("found").replaceChildren(error.message);
    byId("list").replaceChildren();
  }
}

function go(view, isSameStep = false) {
  history[isSameStep ? "replaceState" : "pushState"](null, "", addressOf(view));
  draw();
}

function reveal() {
  byId("explore").scrollIntoView();
  byId("explore").firstElementChild.focus({ preventScroll: true });
}

for (const [filter, options] of Object.entries(FILTERS)) {
  for (const [text] of options) byId(filter).add(new Option(text));
  byId(filter).addEventListener("input", () => {
    const part = options[byId(filter).selectedIndex][1];
    go({ ...without(currentView(), ...namesOf(filter), part.show === "topics" && "topic"), ...part });
  });
}
// Back undoes a whole search, not a letter of it.
let isTyping = false;
byId("search").addEventListener("input", ({ target: { value: search } }) => {
  const view = without(currentView(), "search");
  if (view.show === "topics" && !isTyping) delete view.show;
  go(search ? { ...view, search } : view, isTyping);
  isTyping = true;
});
byId("search").addEventListener("blur", () => { isTyping = false; });
byId("search").addEventListener("focus", () => setTimeout(searchableTexts));
document.addEventListener("click", (event) => {
  const address = event.target.closest('a[href^="#"]')?.getAttribute("href").slice(1), bar = event.target.closest("[data-view] rect");
  if (!(address || bar) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (address && !address.includes("=")) {
    history.pushState(null, "", location.href); // a jump to a section keeps the view
    byId(address).scrollIntoView();
    return;
  }
  const view = Object.fromEntries(new URLSearchParams(address ?? bar.closest("[data-view]").dataset.view));
  go(bar ? { ...view, tone: bar.classList[0], period: periods[bar.dataset.place] } : view);
  reveal();
});
addEventListener("popstate", () => {
  isTyping = false;
  draw();
});
draw();
if (location.hash.includes("=") && performance.getEntriesByType("navigation")[0].type === "navigate") reveal();
