/**
 * Copy to the clipboard, or else select the text where it stands. True if it was copied.
 * @param {string} text
 * @param {() => void} select
 */
export async function copy(text, select) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    select();
    return false;
  }
}
