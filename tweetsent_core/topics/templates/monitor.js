// Lists topics and posts a page at a time. Users' text only ever becomes text nodes.
const TONES = ["negative", "neutral", "positive"];
const TOPICS_AT_ONCE = 25, POSTS_AT_ONCE = 20, FEW_TOPICS = 3;
const byId = (id) => document.getElementById(id);
const { entities, themes, focus: entityInFocus, topics, posts } = JSON.parse(byId("data").textContent);
const controls = { search: byId("search"), entity: byId("entity"), theme: byId("theme"), tone: byId("tone"), priority: byId("priority") };
const NO_TOPIC = { id: 0, name: "Posts in no topic", alert: false, reasons: [], keywords: [] };

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Plain text, then for each highlight its sign, its text, and the plain text after it.
const piecesOf = (post) => [].concat(posts.pieces[post]);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function pageThrough(parent, items, size, draw, from = 0) {
  parent.append(...items.slice(from, from + size).map(draw));
  const left = items.length - from - size;
  if (left <= 0) return;
  const more = element("button", "", `Show more (${number(left)} left)`);
  more.onclick = () => {
    more.remove();
    pageThrough(parent, items, size, draw, from + size);
  };
  parent.append(more);
}

function drawPost(post) {
  const pieces = piecesOf(post), tone = TONES[posts.tone[post]];
  const drawn = element("p", `post ${tone}`, pieces[0]);
  drawn.dir = "auto";
  for (let at = 1; at < pieces.length; at += 3) {
    drawn.append(element("mark", pieces[at] < 0 ? "negative" : "positive", pieces[at + 1]), pieces[at + 2]);
  }
  const details = [
    tone,
    !posts.topic[post] && entities.length > 1 && entities[posts.entity[post]],
    posts.author[post],
    posts.minute[post] && `${new Date(posts.minute[post] * 60000).toISOString().slice(0, 16).replace("T", " ")} ${posts.zone}`,
    posts.copies[post] > 1 && `${number(posts.copies[post])} posts like this`,
    posts.reposts[post] && counted(posts.reposts[post], "repost"),
  ];
  drawn.append(element("small", "", details.filter(Boolean).join(" · ")));
  return drawn;
}

function drawBar(balance) {
  const total = balance[0] + balance[1] + balance[2];
  return element("div", "bar", ...balance.map((count, tone) => {
    const part = element("span", TONES[tone], count / total >= 0.22 && `${Math.round((100 * count) / total)}%`);
    part.style.flexGrow = count;
    part.title = `${TONES[tone]}: ${number(count)}`;
    return part;
  }));
}

function drawTopic({ topic, found, balance }, isOpen) {
  const whole = topic.balance ?? balance;
  const [matching, total] = [balance, whole].map((counts) => counts[0] + counts[1] + counts[2]);
  const title = element(
    "span", "title", element("strong", "", topic.id ? `${topic.id}. ${topic.name}` : topic.name), " ",
    topic.alert && element("span", "tag urgent", "alert"), " ",
    topic.id && entities.length > 1 && element("span", "tag", entities[topic.entity]), " ",
    topic.trend && element("span", `tag ${topic.trend}`, topic.trend),
  );
  const size = (matching < total ? `${number(matching)} of ` : "") + counted(total, "post");
  const drawn = element("details", "topic", element("summary", "", title, element("small", "", size), drawBar(whole)));
  const fill = () => {
    if (drawn.children.length > 1) return;
    const list = (className, items) => element("ul", className, ...items.map((item) => element("li", "", item)));
    drawn.append(list("reasons", topic.theme ? [`Theme: ${topic.theme}`, ...topic.reasons] : topic.reasons), list("chips", topic.keywords));
    pageThrough(drawn, found, POSTS_AT_ONCE, drawPost);
  };
  drawn.ontoggle = fill;
  if (isOpen) {
    fill();
    drawn.open = true;
  }
  return drawn;
}

let searchable;
function searchableTexts() {
  return (searchable ??= posts.author.map((author, post) => {
    const text = posts.plain[post] ?? piecesOf(post).filter((piece) => typeof piece === "string").join("");
    return folded(author ? `${text} @${author}` : text);
  }));
}

function show(onlyTopic) {
  let query;
  try {
    query = controls.search.value.trim() && parseQuery(controls.search.value);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    byId("found").replaceChildren(error.message);
    byId("topics").replaceChildren();
    return;
  }
  const texts = query ? searchableTexts() : [];
  const [entity, theme, tone, priority] = ["entity", "theme", "tone", "priority"].map((name) => controls[name].value);
  const rows = [NO_TOPIC, ...topics].map((topic) => ({ topic, found: [], balance: [0, 0, 0] }));
  let total = 0;
  for (let post = 0; post < posts.topic.length; post++) {
    const row = rows[posts.topic[post]];
    if (onlyTopic && row.topic.id !== onlyTopic) continue;
    if (entity !== "" && posts.entity[post] !== Number(entity)) continue;
    if (theme !== "" && posts.theme[post] !== Number(theme)) continue;
    if (tone !== "" && posts.tone[post] !== Number(tone)) continue;
    if (priority !== "" && row.topic.alert !== (priority === "alert")) continue;
    if (query && !query(texts[post])) continue;
    row.found.push(post);
    row.balance[posts.tone[post]] += posts.copies[post];
    total += posts.copies[post];
  }
  const shown = [...rows.slice(1), rows[0]].filter((row) => row.found.length);
  const inTopics = shown.filter((row) => row.topic.id).length;
  byId("found").replaceChildren(total ? `${counted(total, "post")}, ${counted(inTopics, "topic")}. ` : "No post matches. ");
  if (onlyTopic || query || entity || theme || tone || priority) {
    const all = element("a", "", "Show everything");
    all.href = "#explore";
    all.dataset.entity = "";
    byId("found").append(all);
  }
  byId("topics").replaceChildren();
  pageThrough(byId("topics"), shown, TOPICS_AT_ONCE, (row) => drawTopic(row, shown.length <= FEW_TOPICS));
}

entities
  .map((name, place) => new Option(name, place))
  .sort((first, second) => first.text.localeCompare(second.text))
  .forEach((option) => controls.entity.add(option));
themes.forEach((name, place) => controls.theme.add(new Option(name, place)));
controls.theme.add(new Option("No theme", -1));
controls.entity.value = entityInFocus;
for (const control of Object.values(controls)) control.addEventListener("input", () => show());
controls.search.addEventListener("focus", () => setTimeout(searchableTexts));
document.addEventListener("click", (event) => {
  const wanted = event.target.closest('a[href="#explore"]')?.dataset;
  if (!wanted) return;
  event.preventDefault();
  controls.search.value = "";
  controls.entity.value = wanted.entity ?? (wanted.topic ? "" : entityInFocus);
  controls.theme.value = wanted.theme ?? "";
  controls.tone.value = wanted.tone ?? "";
  controls.priority.value = wanted.alerts ? "alert" : "";
  show(Number(wanted.topic));
  byId("explore").scrollIntoView();
});
show();
