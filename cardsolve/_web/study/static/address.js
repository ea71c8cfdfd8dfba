// A page's state is in its address, so that Back, reload and sharing all work.

export const address = () => new URLSearchParams(location.search);

/** Go to the same page with some fields changed. An empty one is left out. */
export function go(changes) {
  const fields = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value === "" || value === false) fields.delete(name);
    else fields.set(name, value);
  }
  history.pushState(null, "", `?${fields}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Call `show` now and at each new address, once a form has been set from it. */
export function follow(form, show) {
  const arrive = () => {
    form.reset();
    for (const [name, value] of address()) {
      const field = form.elements.namedItem(name);
      if (field?.type === "checkbox") field.checked = value !== "false";
      else if (field) field.value = value;
    }
    show();
  };
  form.onsubmit = event => event.preventDefault();
  addEventListener("popstate", arrive);
  arrive();
}

/** What a form's field has just been changed to, for `go`. */
export const changed = ({target}) => ({[target.name]: target.type === "checkbox" ? target.checked : target.value});

/** A field of the address as a number. Other text is kept, for the server to say what is wrong. */
export function numberIn(name, otherwise) {
  const text = address().get(name);
  return text === null ? otherwise : /^-?\d+$/.test(text) ? Number(text) : text;
}
