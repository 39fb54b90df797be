import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';

const ajv = addFormats(new Ajv({ strict: false }));
const validators = new Map();

/** Holds a reply to what the OpenAPI document says of its route. */
export function expectDocumented(document, method, url, response) {
  const path = Object.keys(document.paths).find(template =>
    new RegExp(`^${template.replace(/{\w+}/g, '[^/]+')}(\\?|$)`).test(url),
  );
  const { responses } = document.paths[path][method];
  const described =
    responses[response.status] ?? (response.status >= 400 && responses.default);
  expect(described).toBeTruthy();
  if (response.status === 304) {
    return;
  }

  const { schema } = described.content[response.type];
  if (schema) {
    const key = JSON.stringify(schema);
    if (!validators.has(key)) {
      const { components } = document;
      validators.set(key, ajv.compile({ ...schema, components }));
    }
    const validate = validators.get(key);
    validate(response.body);
    expect(validate.errors).toBeNull();
  }
}
