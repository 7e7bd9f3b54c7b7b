// The service's API. URLs are relative, so that the page also works under a proxy's prefix.

let key = "";
// A header holds bytes, and `fetch` refuses any character that isn't one.
export const useKey = (given) => (key = String.fromCharCode(...new TextEncoder().encode(given.trim())));

async function call(path, query = {}, body, signal) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value !== undefined);
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { headers, signal, ...sent }).catch(() => {
    throw new Error("The service didn't answer. Check that it is still running.");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  // The field's path is for programs.
  const message = detail.replace(/^[\w.[\]]+: /, "").replace('with "lang"', "under Language");
  throw Object.assign(new Error(message[0].toUpperCase() + message.slice(1)), { status: response.status });
}

export const options = () => call("v1/options");

export const tag = (passages, { method, to }, top, signal) =>
  call(to ? "v1/translate" : "v1/tag", { method, to, top, paragraphs: true }, passages, signal);

export async function explain(passage, { method }, { start, end }, signal) {
  const [{ words }] = await call("v1/explain", { method, start, end }, [passage], signal);
  return words.find((word) => word.start === start && word.end === end);
}

export const synset = (q) => call("v1/lexicon", { q });
export const word = (q, lang) => call("v1/lexicon", { q, lang });
