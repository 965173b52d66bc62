"""Measure text contrast in a browser: https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio."""

MINIMUM_CONTRAST = 4.5  # WCAG level AA for normal text.

_MEASURE_CONTRAST_SCRIPT = """root => {
    // A canvas parses every CSS colour syntax and composites translucent layers.
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const computeLuminance = layers => {
        for (const colour of ['white', ...layers]) {
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
        }
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
            .map(channel => channel / 255)
            .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const getBackgrounds = element => element
        ? [...getBackgrounds(element.parentElement), getComputedStyle(element).backgroundColor]
        : [];
    const getOwnText = element => element.matches('select, [type=text], [type=number]')
        ? element.value || element.placeholder || element.selectedOptions?.[0]?.text
        : [...element.childNodes].filter(node => node instanceof Text)
            .map(node => node.data).join('').trim();

    return [...root.querySelectorAll('*')]
        .filter(element => element.checkVisibility() && !element.closest('[aria-hidden=true]'))
        .filter(getOwnText)
        .map(element => {
            const pseudoElement = element.matches(':placeholder-shown') ? '::placeholder' : null;
            const colour = getComputedStyle(element, pseudoElement).color;
            const backgrounds = getBackgrounds(element);
            const luminances = [backgrounds, [...backgrounds, colour]].map(computeLuminance);
            const ratio = (Math.max(...luminances) + 0.05) / (Math.min(...luminances) + 0.05);
            return [getOwnText(element), ratio];
        });
}"""


def measure_contrast(locator):
    """Return a (text, contrast ratio) pair for each visible element with text inside `locator`."""
    return locator.evaluate(_MEASURE_CONTRAST_SCRIPT)


def find_low_contrast_text(locator):
    """Return the (text, contrast ratio) pairs inside `locator` that are below the minimum."""
    ratios = measure_contrast(locator)
    assert ratios, "the locator contains no visible text"
    return [(text, ratio) for text, ratio in ratios if ratio < MINIMUM_CONTRAST]
