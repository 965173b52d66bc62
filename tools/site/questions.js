// Show the selected option's verdict when a form of tools/reading_copy/questions.py is submitted.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".question")) return;
  event.preventDefault();
  const verdict = form.querySelectorAll("template")[form.elements.choice.value];
  form.querySelector(".verdict").replaceChildren(verdict.content.cloneNode(true));
});

// Clear the verdict when the selection changes, because it describes the previous option.
document.addEventListener("change", (event) => {
  event.target.closest(".question")?.querySelector(".verdict").replaceChildren();
});
