// Texts in the reader's language. The kernel hands over their translations, from data/locale.

let words = { language: "en", texts: {} };

export function speak(model) {
  words = model.get("words") ?? words;
}

export function _(text, fields = {}) {
  return (words.texts[text] || text).replace(/{(\w+)}/g, (hole, name) => fields[name] ?? hole);
}

export function locale() {
  return words.language === "en" ? "en-GB" : words.language;
}
