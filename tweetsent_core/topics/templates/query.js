// The language of topics/query.py. One test runs the same cases through both.
const MOST_PARTS = 2000, DEEPEST = 50;
const MARK = /[\p{P}\p{Sm}\p{Sc}^`]/u, OTHER_OPERATORS = ["NEAR", "AROUND", "XOR"];
const JOINING_MARKS = /(?<=[\p{L}\p{M}\p{N}])[-'](?=[\p{L}\p{M}\p{N}])/gu;
const WORD_MARKS = /^[#@$]_*|(?<=[\p{L}\p{M}\p{N}])[-'.,&_]+(?=[\p{L}\p{M}\p{N}])|[%_]$/gu;

const plainOf = (text) => text.normalize("NFKD").toLowerCase().replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&")
  .replace(/[\u0300-\u036f\ufe0f]/g, "").replaceAll("ς", "σ").replaceAll("\u2019", "'");
const wordsOf = (plain) => ` ${plain.replace(/\p{So}/gu, " $& ")} `.replace(/[^\p{L}\p{M}\p{N}\p{So}]+/gu, " ");
const wordsAndMarksOf = (plain) => ` ${plain.replace(/[\p{So}\p{P}\p{Sm}\p{Sc}^`]/gu, " $& ")} `
  .replace(/[^\p{L}\p{M}\p{N}\p{So}\p{P}\p{Sm}\p{Sc}^`]+/gu, "\t");

// Finding a text's words is slow, so a search does that only where it meets a term's letters, and keeps them here.
const folded = (text) => ({ plain: plainOf(text), " ": undefined, "\t": undefined });

// Gives a function that tests a folded text, or throws a SyntaxError that says what is wrong.
function parseQuery(written) {
  const left = (written.replace(/[“”„«»]/g, '"').replace(/[\u2010-\u2015\u2212]/g, "-")
    .match(/"[^"]*"?|[(),]|-\s|-(?!-)|(?:[^\s(),"]|(?<=[0-9]),(?=[0-9]))+/g) ?? []).reverse();
  const refuse = (message) => { throw new SyntaxError(message); };
  const comes = (...wanted) => wanted.includes(left.at(-1));
  const take = (...wanted) => comes(...wanted) && left.pop();
  if (left.length > MOST_PARTS) refuse(`A search can have at most ${MOST_PARTS} parts.`);

  function either(depth) {
    const parts = [every(depth)];
    while (take("OR", ",")) {
      if (take("-")) refuse("A minus can't follow OR or a comma. Write: (bag OR luggage) -tea");
      parts.push(every(depth));
    }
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
    if (take("NOT", "-")) {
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
    if (part.trim() === "-") refuse("Put the minus right before its word, as in: bag -tea");
    if (/^(and|or|not)$/i.test(part)) refuse(`Write ${part.toUpperCase()} in capitals, or "${part}" in quotes for the word.`);
    const inner = part.replaceAll('"', ""), plain = plainOf(inner.replace(/^\*|\*$/g, ""));
    if (inner === part && (OTHER_OPERATORS.includes(part) || MARK.test(plain.replace(WORD_MARKS, "")))) {
      refuse(`${part} is not understood. Use AND, OR, NOT or -word, or "${part}" to find just that.`);
    }
    const [gap, fold] = MARK.test(plain.replace(JOINING_MARKS, "")) ? ["\t", wordsAndMarksOf] : [" ", wordsOf];
    const words = fold(plain).trim();
    if (!words) refuse(`${part} has no letter, digit or emoji.`);
    const term = (inner.startsWith("*") ? "" : gap) + words + (inner.endsWith("*") ? "" : gap);
    const [first] = words.split(gap);
    return (text) => text.plain.includes(first) && (text[gap] ??= fold(text.plain)).includes(term);
  }

  const query = either(0);
  return left.length ? refuse("A bracket is closed that was not opened.") : query;
}
