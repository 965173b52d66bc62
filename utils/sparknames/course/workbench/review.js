// The front end of `PairCard` in review_panel.py.

const ACTIONS = [
  ["yes", "y", "Same person (Y)"],
  ["no", "n", "Different (N)"],
  ["undecided", "u", "Undecided (U)"],
  ["previous", "arrowleft", "Previous (\u2190)"],
  ["next", "arrowright", "Next (\u2192)"],
];
// Each of these is offered only while the model's count, the fourth item, is at least the fifth.
const BULK_ACTIONS = [
  ["yes_to_all", "a", "Yes to all # with this reason (A)", "same_reason_count", 2],
  ["no_to_all", "r", "No to all # with this reason (R)", "same_reason_count", 2],
  ["undo_all", "z", "Undo the last # decisions (Z)", "undo_count", 1],
];

function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

const POLL_INTERVAL_MS = 500;
const DISCONNECTED_MESSAGE =
  "This panel is no longer connected to the kernel, so it cannot save a decision. " +
  "Run the lesson's cells again. The decisions that were saved are kept.";

// ipywidgets clears `comm_live` when the kernel restarts, but it sends no event for that.
function watchConnection(model, onChange) {
  let widget;
  model.widget_manager
    ?.get_model(model.get("widget_id"))
    .then((widgetModel) => (widget = widgetModel), () => {});
  const timer = setInterval(() => onChange(widget?.comm_live !== false), POLL_INTERVAL_MS);
  return () => clearInterval(timer);
}

function render({ model, el }) {
  const sendAction = (action) => model.send({ action, pair: model.get("pair") });
  const toolbar = createElement("div", { className: "sn-keys" });
  const buttons = new Map();
  for (const [action, key, textContent] of [...ACTIONS, ...BULK_ACTIONS]) {
    const className = "jupyter-button widget-button";
    // Ignore the second click of a double click, which would decide the next, unseen pair.
    const onclick = (event) => (event.detail < 2 || key.startsWith("arrow")) && sendAction(action);
    buttons.set(key, createElement("button", { type: "button", className, textContent, onclick }));
  }
  toolbar.append(...buttons.values());
  const body = createElement("div", { className: "sn", ariaLive: "polite" });
  const card = createElement("div", {
    tabIndex: 0,
    role: "group",
    ariaLabel: "The pair to decide",
  });
  card.dataset.lmSuppressShortcuts = "true"; // JupyterLab binds some of these keys, such as Y.
  card.onkeydown = (event) => {
    const pressedKey = event.key.toLowerCase();
    const binding = [...ACTIONS, ...BULK_ACTIONS].find(([, key]) => key === pressedKey);
    if (!binding || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (buttons.get(pressedKey).hidden) return;
    if (!event.repeat || event.key.startsWith("Arrow")) sendAction(binding[0]);
  };
  card.append(toolbar, body);
  el.classList.add("sn-review");
  const alert = createElement("p", {
    className: "sn-alert",
    hidden: true,
    textContent: DISCONNECTED_MESSAGE,
  });
  el.append(alert, card);

  const updateCard = () => {
    // The focused element is about to be replaced, so focus the card to keep receiving keys.
    if (body.contains(document.activeElement)) card.focus({ preventScroll: true });
    body.innerHTML = model.get("html");
    for (const button of toolbar.children) button.ariaDisabled = String(!model.get("pair"));
    for (const [, key, label, countName, minimumCount] of BULK_ACTIONS) {
      const [button, count] = [buttons.get(key), model.get(countName)];
      if (count < minimumCount && button === document.activeElement) card.focus();
      button.hidden = count < minimumCount;
      button.textContent = label.replace("#", count.toLocaleString("en"));
    }
  };
  for (const name of ["html", "same_reason_count", "undo_count"]) {
    model.on(`change:${name}`, updateCard);
  }
  updateCard();
  return watchConnection(model, (isConnected) => {
    alert.hidden = isConnected;
    card.inert = !isConnected;
  });
}

export default { render };
