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
