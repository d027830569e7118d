/** Makes text safe inside HTML or XML, as content or as an attribute's value. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
