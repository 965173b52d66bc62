// Front end of transfer.py. Each chunk is sent only after the response to the previous one.

function sendRequest(model, request, buffers = []) {
  const id = Math.random().toString();
  return new Promise((resolve, reject) => {
    const onResponse = (response, responseBuffers) => {
      if (response.id !== id) return;
      model.off("msg:custom", onResponse);
      if (response.failed) reject(response);
      else resolve({ ...response, chunk: responseBuffers?.[0] });
    };
    model.on("msg:custom", onResponse);
    model.send({ ...request, id }, undefined, buffers);
  });
}

async function uploadFile(model, file, progressBar) {
  const { pieceBytes: chunkBytes } = await sendRequest(model, { name: file.name, size: file.size });
  let offset = 0;
  do {
    const chunk = await file.slice(offset, offset + chunkBytes).arrayBuffer();
    await sendRequest(model, { offset }, [chunk]);
    offset += chunkBytes;
    progressBar.value = offset / Math.max(file.size, 1);
  } while (offset < file.size);
}

async function downloadFile(model, progressBar) {
  const file = model.get("file");
  const chunks = [];
  for (let offset = 0, size = 1; offset < size; ) {
    const response = await sendRequest(model, { file, offset });
    chunks.push(response.chunk);
    size = response.size;
    offset += response.chunk.byteLength;
    progressBar.value = offset / size;
  }
  saveFile(file, chunks);
}

function saveFile(file, chunks) {
  const href = URL.createObjectURL(new Blob(chunks, { type: "application/octet-stream" }));
  createElement("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function render({ model, el }) {
  const button = createElement("button", {
    type: "button",
    className: "jupyter-button widget-button",
  });
  const progressBar = createElement("progress", {
    hidden: true,
    ariaLabel: "Share of the file transferred",
  });
  button.dataset.lmSuppressShortcuts = "true";
  el.classList.add("sn-transfer");
  el.append(button, progressBar);

  const updateLabel = () => (button.textContent = model.get("label"));
  model.on("change:label", updateLabel);
  updateLabel();

  async function runTransfer(operation) {
    if (!progressBar.hidden) return;
    [progressBar.value, progressBar.hidden] = [0, false];
    try {
      await operation();
    } catch (error) {
      // The kernel displays all errors, so forward those that originated in the browser.
      if (!error.failed) model.send({ error: error.message });
    }
    progressBar.hidden = true;
  }

  if (model.get("direction") === "down") {
    button.onclick = () => runTransfer(() => downloadFile(model, progressBar));
    return;
  }
  if (model.get("direction") === "form") {
    const textInput = createElement("input", {
      type: "text",
      value: model.get("text"),
      dir: "auto",
    });
    const prompt = createElement("label", { textContent: model.get("prompt") });
    textInput.dataset.lmSuppressShortcuts = "true";
    prompt.append(textInput);
    el.prepend(prompt);
    model.on("change:text", () => (textInput.value = model.get("text")));
    textInput.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing) button.click();
    };
    button.onclick = () =>
      runTransfer(async () => {
        const { file, chunk } = await sendRequest(model, { text: textInput.value });
        saveFile(file, [chunk]);
      });
    return;
  }
  const input = createElement("input", { type: "file", hidden: true });
  el.append(input);
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (file) await runTransfer(() => uploadFile(model, file, progressBar));
    input.value = ""; // Otherwise selecting the same file again fires no change event.
  };
}

export default { render };
