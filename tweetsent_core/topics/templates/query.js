// The language of topics/query.py. One test runs the same cases through both.
const MOST_PARTS = 2000, DEEPEST = 50;

function folded(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/&(?:amp|lt|gt);/g, " ").replace(/[\u0300-\u036f\ufe0f]/g, "");
  return ` ${plain.replace(/ς/g, "σ").replace(/\p{So}/gu, " $& ")} `.replace(/[^\p{L}\p{M}\p{N}\p{So}]+/gu, " ");
}

// Gives a function that tests a folded text, or throws a SyntaxError that says what is wrong.
function parseQuery(written) {
  const left = (written.replace(/[“”„«»]/g, '"').match(/"[^"]*"?|[(),]|(?:[^\s(),"]|(?<=[0-9]),(?=[0-9]))+/g) ?? []).reverse();
  const refuse = (message) => { throw new SyntaxError(message); };
  const comes = (...wanted) => wanted.includes(left.at(-1));
  const take = (...wanted) => comes(...wanted) && left.pop();
  if (left.length > MOST_PARTS) refuse(`A search can have at most ${MOST_PARTS} parts.`);

  function either(depth) {
    const parts = [every(depth)];
    while (take("OR", ",")) parts.push(every(depth));
    return (text) => parts.some((part) => part(text));
  }

  function every(depth) {
    const parts = [one(depth)];
    while (left.length && !comes("OR", ",", ")")) {
      take("AND");
      parts.push(one(depth));
    }
    return (text) => parts.every((part) => part(text));
  }

  function one(depth) {
    if (depth > DEEPEST) refuse("The brackets go too deep.");
    if (take("NOT")) {
      const inner = one(depth + 1);
      return (text) => !inner(text);
    }
    if (take("(")) {
      const inner = either(depth + 1);
      return take(")") ? inner : refuse("A bracket is not closed.");
    }
    if (!left.length || comes("AND", "OR", ",", ")")) refuse(`A word is missing ${left.length ? `before ${left.at(-1)}` : "at the end"}.`);
    const part = left.pop();
    if (part.split('"').length === 2) refuse("A quotation mark is not closed.");
    const inner = part.replaceAll('"', ""), words = folded(inner).trim();
    if (!words) refuse(`${part} has no letter, digit or emoji.`);
    const term = (inner.startsWith("*") ? "" : " ") + words + (inner.endsWith("*") ? "" : " ");
    return (text) => text.includes(term);
  }

  const query = either(0);
  return left.length ? refuse("A bracket is closed that was not opened.") : query;
}
