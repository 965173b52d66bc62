// Front end of the widgets in controls.py.

function appendElement(parent, tag, properties) {
  const child = parent.appendChild(Object.assign(document.createElement(tag), properties));
  // JupyterLab captures the arrow keys for cell navigation, unless the focused element opts out.
  if (child.matches("input, select")) child.dataset.lmSuppressShortcuts = "true";
  return child;
}

function bindTrait(model, name, onChange) {
  model.on(`change:${name}`, () => onChange(model.get(name)));
  onChange(model.get(name));
}

function saveTrait(model, name, value) {
  model.set(name, value);
  model.save_changes();
}

function renderDropdown(model, el, id) {
  el.classList.add("jupyter-widgets", "widget-inline-hbox", "widget-dropdown");
  const label = appendElement(el, "label", { className: "widget-label", htmlFor: id });
  label.append(model.get("description"));
  const select = appendElement(el, "select", { id });
  select.onchange = () => saveTrait(model, "index", select.selectedIndex);
  bindTrait(model, "_options_labels", (labels) => {
    select.replaceChildren(...labels.map((text) => new Option(text, text)));
    select.selectedIndex = model.get("index") ?? -1;
  });
  bindTrait(model, "index", (index) => (select.selectedIndex = index ?? -1));
}

function renderRadioButtons(model, el, name) {
  el.classList.add("sn-radio");
  const group = appendElement(el, "fieldset", { role: "radiogroup" });
  appendElement(group, "legend").append(model.get("description"));
  const inputs = model.get("_options_labels").map((text, index) => {
    const input = appendElement(appendElement(group, "label"), "input", { type: "radio", name });
    input.onchange = () => saveTrait(model, "index", index);
    input.after(text);
    return input;
  });
  bindTrait(model, "index", (index) =>
    inputs.forEach((input, inputIndex) => (input.checked = inputIndex === index)),
  );
  bindTrait(model, "disabled", (disabled) => (group.disabled = disabled));
  if (!model.get("submit")) return;
  const button = appendElement(el, "button", {
    className: "jupyter-widgets jupyter-button widget-button",
  });
  button.append(model.get("submit"));
  button.onclick = () => {
    model.send({ index: model.get("index") });
    // The verdict replaces this widget, so move the keyboard focus to the cell first.
    if (model.get("index") !== null) el.closest(".jp-Cell")?.focus({ preventScroll: true });
  };
}

function renderSlider(model, el) {
  el.classList.add("sn-slider");
  const [min, max] = model.get("bounds");
  const ariaLabel = model.get("label");
  const input = appendElement(el, "input", { type: "range", min, max, ariaLabel });
  input.oninput = () => saveTrait(model, "value", input.valueAsNumber);
  bindTrait(model, "value", (value) => (input.value = value));
}

const RENDERERS = { dropdown: renderDropdown, radio: renderRadioButtons, slider: renderSlider };

export default {
  render: ({ model, el }) => RENDERERS[model.get("kind")](model, el, `sn-${Math.random()}`),
};
