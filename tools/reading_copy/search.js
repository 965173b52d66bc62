// Search ranking and excerpts. This replaces Sphinx's Scorer, so it repeats the default weights.
var Scorer = {
  // Rank a function's heading in the atlas above the pages that mention the function.
  score: ([page, , anchor, , score]) => score + (anchor && page.endsWith("string_functions") ? 5 : 0),
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: {},
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};

// Sphinx compares the whole query with each title, so reduce `F.lpad` and `lpad()` to `lpad`.
const FUNCTION_REFERENCE = /^\s*(?:(?:s?f|(?:pyspark\.sql\.)?functions)?\.)?(\w+)(?:\(.*)?\s*$/i;
const originalQuery = Search.query;
Search.query = (query) => originalQuery(query.replace(FUNCTION_REFERENCE, "$1"));

// Sphinx excludes "no-search" elements from its index, but not from its excerpts.
const originalHtmlToText = Search.htmlToText;
Search.htmlToText = (html, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelectorAll(".no-search").forEach((element) => element.remove());
  return originalHtmlToText(page.body.innerHTML, anchor).replace(/\s+/g, " ");
};
